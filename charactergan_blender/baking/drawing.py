"""The steps that baking and exporting share: finding a canvas, and having the worker fill files."""

import math
from collections.abc import Collection, Generator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from charactergan.core.canvas import Canvas
from charactergan.core.limits import MAX_CANVAS_SIDE
from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.frame_cache import frame_key
from server_bridge import calls
from server_bridge.stamps import UNSAVED

from .. import engine
from ..baked.estimate import in_words
from ..scene.characters import Character
from ..ui.tasks import Progress

JOB_SECONDS = 0.4  # the preview gets its turn between two jobs
LEAST_PER_JOB = 8  # frames, so that several are drawn side by side
TRIAL_POSES = 16
SPARE = 1 / 32  # of the drawings' size, so that a small edit at the edge does not redraw every frame


@dataclass(frozen=True)
class Drawer:
    """All that the worker needs of a character, safe to hold while the animator works on."""

    model: Path
    settings: RenderSettings
    drawings: Canvas

    @classmethod
    def of(cls, character: Character) -> "Drawer":
        return cls(character.model, character.render_settings, character.info.canvas)

    def canvas_for(
        self, poses: Sequence[Pose], unbaked: Sequence[Pose], earlier: Canvas | None
    ) -> Generator[Progress, None, Canvas]:
        """It holds the drawings and every pose. The earlier one is kept while it fits, unless far too large.

        The poses that are baked on it are known to fit, which saves measuring them.
        """
        small = earlier and earlier.holds(self.drawings) and _area(earlier) <= 2 * _area(self.drawings)
        if earlier and small and (yield from self._bounds(unbaked, earlier)) == earlier:
            return earlier
        needed = yield from self._bounds(poses, self.drawings)
        if earlier and earlier.holds(needed) and _area(earlier) <= 2 * _area(needed):
            return earlier
        canvas = _with_spare(needed, self.drawings)
        if max(canvas.width, canvas.height) > MAX_CANVAS_SIDE:
            raise CharacterGANError(
                f"The poses cover {canvas.width} x {canvas.height} pixels; the limit is {MAX_CANVAS_SIDE} a "
                "side. To travel far, move the character's plane instead of its keypoints"
            )
        return canvas

    def draw(
        self,
        poses: Mapping[Path, Pose],
        canvas: Canvas,
        blend: str = UNSAVED,
        replacing: Collection[str | None] = (),
    ) -> Generator[Progress, None, set[Path]]:
        """First prints what that will take. Returns the files in which the character is in pieces."""
        if not poses:
            return set()
        files, torn = list(poses.items()), set[Path]()
        trials = [pose for _, pose in files[:: math.ceil(len(files) / TRIAL_POSES)]]
        cost = calls.FrameCost(self.model, self.settings, canvas, trials)
        seconds, size = yield from engine.run("Measuring", cost, (1, 1))
        # A script sees an operator's reports only when it is over.
        print(f"CharacterGAN: drawing {in_words(len(files), seconds, size)}", flush=True)
        jobs = max(round(len(files) * seconds / JOB_SECONDS), 1)
        per_job = max(math.ceil(len(files) / jobs), LEAST_PER_JOB)
        for first in range(0, len(files), per_job):
            batch = dict(files[first : first + per_job])
            span = (first / len(files), (first + len(batch)) / len(files))
            title = f"Frame {first + 1} of {len(files)}"
            call = calls.Bake(self.model, self.settings, canvas, batch, blend, list(replacing))
            torn.update((yield from engine.run(title, call, span)))
        return torn

    def _bounds(self, poses: Sequence[Pose], least: Canvas) -> Generator[Progress, None, Canvas]:
        distinct = list({frame_key("", pose, self.settings): pose for pose in poses}.values())
        return (yield from engine.run("Measuring", calls.Bounds(self.model, distinct, self.settings, least)))


def _with_spare(needed: Canvas, drawings: Canvas) -> Canvas:
    """Only on the sides where the poses leave the drawings' canvas."""
    spare = round(SPARE * min(drawings.width, drawings.height))
    left, top, right, bottom = (
        spare * (getattr(needed, side) != getattr(drawings, side))
        for side in ("left", "top", "right", "bottom")
    )
    return Canvas(
        needed.left - left, needed.top - top, needed.width + left + right, needed.height + top + bottom
    )


def _area(canvas: Canvas) -> int:
    return canvas.width * canvas.height
