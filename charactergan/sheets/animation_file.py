"""Animated GIF and WebP files, from frames that are drawn one at a time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from PIL import GifImagePlugin, Image

from charactergan.core.canvas import Pixels
from charactergan.core.files import replacing
from charactergan.sheets.ownership import mark_of, require_ours
from charactergan.sheets.palette import TRANSPARENT, indexed_frames

Draw = Callable[[Sequence[int]], Iterator[Pixels]]  # the frames with these indices


def write_animation(path: Path, draw: Draw, times: Sequence[float], loop: bool) -> None:
    """`times` has the second at which each frame appears, and then the end."""
    require_ours([path], path)
    suffix = path.suffix.lower()
    with replacing(path) as scratch:
        WRITERS[suffix](scratch, draw, times, loop, mark_of(path, suffix[1:]))


def _write_webp(path: Path, draw: Draw, times: Sequence[float], loop: bool, comment: str) -> None:
    durations = [round(end * 1000) - round(start * 1000) for start, end in pairwise(times)]
    frames = _LazyFrames(draw(range(len(durations))), len(durations))
    options = {"lossless": True, "quality": 25, "method": 1, "xmp": comment.encode()}
    frames.save(path, "WEBP", save_all=True, duration=durations, loop=0 if loop else 1, **options)


def _write_gif(path: Path, draw: Draw, times: Sequence[float], loop: bool, comment: str) -> None:
    # Delays are in hundredths of a second, and viewers slow anything under two down to ten.
    ticks = [round(time * 100) for time in times]
    shown = [0]
    for index in range(1, len(ticks) - 1):
        if min(ticks[index] - ticks[shown[-1]], ticks[-1] - ticks[index]) >= 2:
            shown.append(index)
    durations = [10 * max(ticks[end] - ticks[start], 2) for start, end in pairwise([*shown, len(ticks) - 1])]
    if not loop:
        shown[-1] = len(ticks) - 2  # it stays on the last pose
    indexed = indexed_frames(draw(shown))
    # Pillow's own writer would hold every frame.
    header: dict[str, Any] = {"transparency": TRANSPARENT, "comment": comment, "loop": 0 if loop else None}
    with path.open("wb") as file:
        for image, held in groupby(zip(indexed, durations, strict=True), lambda timed: timed[0]):
            if not file.tell():
                file.writelines(GifImagePlugin.getheader(image, info=header)[0])
            box = image.point(lambda entry: entry != TRANSPARENT).getbbox() or (0, 0, 1, 1)
            timing = {"disposal": 2, "duration": sum(duration for _, duration in held)}
            part = GifImagePlugin.getdata(image.crop(box), box[:2], transparency=TRANSPARENT, **timing)
            file.writelines(part)
        file.write(b";")


WRITERS = {".gif": _write_gif, ".webp": _write_webp}


class _LazyFrames(Image.Image):
    """Pillow's WebP writer holds a list of images in memory, but steps through one image's frames."""

    def __init__(self, frames: Iterator[Pixels], count: int) -> None:
        super().__init__()
        self._frames, self._reached, self.n_frames = frames, -1, count
        self.seek(0)

    def seek(self, frame: int) -> None:
        """Only onwards. The writer also rewinds when it is done, which changes nothing that it wrote."""
        if frame > self._reached:
            image, self._reached = Image.fromarray(next(self._frames)), frame
            self.im, self._mode, self._size = image.im, image.mode, image.size
