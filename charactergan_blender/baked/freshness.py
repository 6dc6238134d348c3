"""Whether each character's bake still matches its animation."""

import math
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from bpy.types import Scene

from charactergan.core.pose import Pose
from charactergan.rendering.frame import RENDERER

from ..rig.sampling import sampling, scene_frames
from ..scene.characters import Character
from ..ui.tasks import USERS_ERRORS, running
from .record import Bake

SLICE_SECONDS = 0.02  # of checking, before the interface has its turn again


@dataclass(frozen=True)
class Verdict:
    stale_frame: int | None  # one frame that differs, if any does
    painted: bool = False  # that frame's file was painted over


class Check:
    """Compares the scene's frames with the bake, those near the current one first: an edit shows there."""

    def __init__(self, scene: Scene, given: object = None) -> None:
        self.given = given  # what else the verdict rests on, besides the animation
        self._frames = deque(sorted(scene_frames(scene), key=lambda frame: abs(frame - scene.frame_current)))
        self._renderers: set[int | None] = set()

    def advance(self, bake: Bake, scene: Scene, seconds: float) -> Verdict | None:
        """None if the time ran out first."""
        with sampling(bake.character, scene, list(self._frames)) as poses:
            deadline = math.inf
            for pose in poses:
                # From the first pose on, since that one waits for the dependency graph to be built.
                deadline = min(deadline, time.monotonic() + seconds)
                frame = self._frames.popleft()
                self._renderers.add(bake.renderer_at(frame))
                if not bake.has(frame, pose) or len(self._renderers - {None}) > 1:
                    return Verdict(frame, bake.painting_at(frame) is not None)
                if self._frames and time.monotonic() > deadline:
                    return None
        return Verdict(None)


verdicts: dict[int, Verdict] = {}  # by the character's uid; none without a bake, or if it cannot be told yet
checks: dict[int, Check] = {}  # likewise
# Characters that have a frame to be drawn, so that none of an earlier renderer is shown beside it.
outdated: set[int] = set()


def shows(bake: Bake, frame: int, pose: Pose) -> bool:
    """Whether the viewport and renders take this frame from the bake."""
    character = bake.character
    retired = character.uid in outdated or character.settings.bake.renderer == RENDERER
    return bake.has(frame, pose) and not (retired and bake.is_old(frame))


def is_fresh(bake: Bake, scene: Scene) -> bool:
    return Check(scene).advance(bake, scene, math.inf) == Verdict(None)


def check(characters: Sequence[Character], scene: Scene, edited: bool) -> bool:
    """Does a slice of the work. Returns whether more is due."""
    if edited:
        verdicts.clear()
        checks.clear()
    for character in characters if "charactergan.bake" not in running else ():
        uid, bake = character.uid, Bake.of(character)
        try:
            if bake and not _advance(bake, scene):
                return True
        except USERS_ERRORS:
            bake = None  # the preview has the same trouble, and says so
        if bake is None:
            verdicts.pop(uid, None)
            checks.pop(uid, None)
    return False


def _advance(bake: Bake, scene: Scene) -> bool:
    """Returns whether there is a verdict."""
    uid, folder, render = bake.character.uid, bake.sequence.folder, scene.render
    changed = folder.stat().st_mtime_ns if folder.is_dir() else None
    timing = (scene.frame_start, scene.frame_end, render.frame_map_old, render.frame_map_new)
    given = (bake.character.info.fingerprint, timing, changed)
    if uid not in checks or checks[uid].given != given:
        checks[uid] = Check(scene, given)
        verdicts.pop(uid, None)
    if uid not in verdicts and (verdict := checks[uid].advance(bake, scene, SLICE_SECONDS)):
        verdicts[uid] = verdict
        (outdated.discard if verdict.stale_frame is None else outdated.add)(uid)
    return uid in verdicts
