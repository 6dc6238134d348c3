"""What a bake will take, to be said before it starts."""

import math
from collections.abc import Hashable

from charactergan.motion.between import in_betweens
from server_bridge import calls
from server_bridge.client import Request

from .. import engine
from ..scene.characters import Character
from ..ui.tasks import USERS_ERRORS

# By the worker, the model's fingerprint and whether it refines.
trials: dict[Hashable, Request[tuple[float, float]]] = {}


def in_words(frames: int, seconds_each: float, bytes_each: float) -> str:
    seconds = frames * seconds_each
    duration = f"{math.ceil(seconds)} s" if seconds < 90 else f"{round(seconds / 60)} min"
    return f"{frames} frame{'s' * (frames != 1)}: about {duration}, {math.ceil(frames * bytes_each / 1e6)} MB"


def estimate(character: Character, frames: int) -> str:
    """For the panel, and for drawing them all. Empty until the worker has timed a few."""
    try:
        info = character.info
        key = (engine.worker(), info.fingerprint, character.settings.refine)
        if key not in trials:
            # A drawn pose would be less work.
            poses = in_betweens(info.skeleton, list(info.poses.values()), 1, loop=True)[1::2]
            trials[key] = engine.ask(
                calls.FrameCost(character.model, character.render_settings, info.canvas, poses)
            )
        return in_words(frames, *engine.answer(trials[key])) if trials[key].done() else ""
    except USERS_ERRORS:
        return ""  # the preview has the same trouble, and says so


def count() -> int:
    return sum(trial.done() for trial in trials.values())
