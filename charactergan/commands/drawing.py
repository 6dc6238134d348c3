"""Drawing a clip's poses, for `render` and `animate`."""

import hashlib
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from charactergan.commands.progress import progress_bar
from charactergan.core.canvas import Canvas
from charactergan.core.limits import MAX_CANVAS_SIDE
from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError, require_range
from charactergan.model.versions import model_of
from charactergan.rendering.frame import Frame, RenderSettings
from charactergan.rendering.frame_cache import frame_key
from charactergan.rendering.renderer import Renderer
from charactergan.rendering.sequence import SequenceRenderer
from charactergan.sheets.clip_record import Source
from charactergan.sheets.clip_writing import Job, write_frames
from charactergan.training.settings import finished_name


@dataclass(frozen=True)
class ClipRenderer:
    model: Path
    poses_file: Path
    poses: Mapping[str, Pose]
    sequence: SequenceRenderer
    canvas: Canvas

    @classmethod
    def load(
        cls, model: Path, poses_file: Path, poses: Mapping[str, Pose], settings: RenderSettings, fit: bool
    ) -> "ClipRenderer":
        """With `fit`, the drawings' canvas grows wherever a pose leaves it."""
        sequence = SequenceRenderer(Renderer.load(model), settings)
        for name, pose in poses.items():
            try:
                sequence.renderer.check(pose, settings)
            except CharacterGANError as error:
                raise CharacterGANError(f"{poses_file}, pose {name}: {error}") from error
        canvas = sequence.renderer.info.canvas
        if fit:
            # Measured on whole frames, so that the passes of `--layer` lie on one canvas.
            whole = replace(sequence, settings=replace(settings, layer=None))
            with progress_bar("Measuring") as report:
                canvas = whole.canvas(list(poses.values()), canvas, report)
        longest = max(canvas.width, canvas.height)
        require_range("side of the canvas that holds every pose", longest, 1, MAX_CANVAS_SIDE)
        return cls(model, poses_file, poses, sequence, canvas)

    def frames(self, names: Sequence[str]) -> Iterator[Frame]:
        """Tells of each frame that is clipped or torn."""
        frames = self.sequence.frames(self.poses[name] for name in names)
        with progress_bar("Drawing") as report:
            for index, (name, frame) in enumerate(zip(names, frames, strict=True)):
                report(index / len(names))
                if not self.canvas.holds(frame.box):
                    print(f"{name}: clipped by the canvas; --canvas fit would hold it.", file=sys.stderr)
                if self.sequence.settings.fix and not frame.whole:
                    print(f"{name}: the character is torn, and could not be mended.", file=sys.stderr)
                yield frame

    def write_folder(
        self,
        folder: Path,
        loop: bool | None = None,
        fps: float | None = None,
        events: Sequence[tuple[int, str]] = (),
    ) -> None:
        info, settings = self.sequence.renderer.info, self.sequence.settings
        # A character stays the same one through its early model and its kept versions.
        trained = Path(finished_name(str(model_of(self.model))))
        keys = {name: frame_key(info.fingerprint, pose, settings) for name, pose in self.poses.items()}
        sources = (
            Source(self.poses_file, _digest(self.poses_file.read_bytes())),
            Source(trained, info.fingerprint),
        )
        recipes = {name: _digest((key, self.canvas)) for name, key in keys.items()}
        job = Job(sources, recipes, self.canvas, info.skeleton, loop, fps, events)
        for file in write_frames(folder, job, self.frames(list(self.poses))):
            print(f"Kept your retouched {folder / file}.")

    def summary(self, output: Path) -> str:
        return f"Wrote {len(self.poses)} frames of {self.canvas.width} x {self.canvas.height} to {output}."


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
