"""Clips as two models draw them, side by side on one page that a browser plays."""

import base64
import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from charactergan.core.alpha import on_backdrop
from charactergan.core.canvas import Pixels, union
from charactergan.core.files import write_whole
from charactergan.core.limits import MAX_CANVAS_SIDE, MAX_COMPARED_FRAMES
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.core.web_page import filled
from charactergan.errors import require_range
from charactergan.rendering.frame import Frame
from charactergan.rendering.sequence import SequenceRenderer

NOTICED = 32  # of 255, in any channel
BACKDROP = (222, 222, 222)
MARK = (255, 0, 90)
TURN = 12  # frames
WIDEST = 2400  # pixels, of the three pictures together


def write_comparison(
    path: Path,
    sequences: Mapping[int, SequenceRenderer],
    skeleton: Skeleton,
    clips: Mapping[str, Sequence[Pose]],
    fps: float,
    report: Callable[[float], None],
) -> list[str]:
    """`sequences` has two versions by number, the poses are for `skeleton`. Returns each clip's verdict."""
    total = sum(map(len, clips.values()))
    require_range("number of frames to compare", total, 1, MAX_COMPARED_FRAMES)
    shown, shares = [], list[float]()
    for name, poses in clips.items():
        posed = [
            (sequence, [pose.carried_over(skeleton, sequence.renderer.info.skeleton) for pose in poses])
            for sequence in sequences.values()
        ]
        canvas = union(sequence.renderer.info.canvas for sequence in sequences.values())
        for sequence, own in posed:
            canvas = sequence.canvas(own, canvas, lambda _: report(len(shares) / total))
        require_range("side of the canvas", max(canvas.width, canvas.height), 1, MAX_CANVAS_SIDE)
        pictures = []
        for before, after in zip(*(_in_turns(sequence, own) for sequence, own in posed), strict=True):
            picture, share = _side_by_side(before.on(canvas), after.on(canvas))
            pictures.append(picture)
            shares.append(share)
            report(len(shares) / total)
        most, worst = max(shares[-len(poses) :]), int(np.argmax(shares[-len(poses) :]))
        verdict = (
            f"frame {worst + 1} changes most, in {most:.1%} of the character" if most else "no visible change"
        )
        shown.append({"title": f"{name}: {verdict}.", "worst": worst, "pictures": pictures})
    data = {"sides": [f"Version {number}" for number in sequences], "fps": fps, "clips": shown}
    write_whole(path, filled(Path(__file__).with_suffix(".html"), data).encode())
    return [str(clip["title"]) for clip in shown]


def _in_turns(sequence: SequenceRenderer, poses: Sequence[Pose]) -> Iterator[Frame]:
    """A sequence has the cores to itself while it draws, so the two cannot go frame by frame."""
    for first in range(0, len(poses), TURN):
        yield from list(sequence.frames(poses[first : first + TURN]))


def _side_by_side(before: Pixels, after: Pixels) -> tuple[str, float]:
    """Both, and a map of what differs, as an address for the page; and the share that differs."""
    old, new = (on_backdrop(each, BACKDROP).round().astype(np.uint8) for each in (before, after))
    apart = np.maximum(
        np.abs(old - new.astype(int)).max(axis=2), abs(before[..., 3] - after[..., 3].astype(int))
    )
    marked = np.where(apart[..., None] > NOTICED, np.array(MARK, np.uint8), 191 + new // 4)
    picture, file = Image.fromarray(np.hstack([old, new, marked])), io.BytesIO()
    picture.thumbnail((WIDEST, WIDEST))
    picture.save(file, "WEBP", quality=92, method=0)
    share = float((apart > NOTICED).sum() / max(int((before[..., 3] | after[..., 3]).astype(bool).sum()), 1))
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}", share
