"""What a bake will take, for the panel to say before it starts."""

import math
from collections.abc import Hashable

from server_bridge.client import Request

from .. import engine
from ..characters import Character
from ..tasks import USERS_ERRORS

trials: dict[Hashable, Request] = {}  # by the worker, the model's fingerprint and whether it refines


def estimate(character: Character, frames: int) -> str:
    """For drawing them all. Empty until the worker has timed a few."""
    try:
        key = (engine.worker(), character.info.fingerprint, character.settings.refine)
        if key not in trials:
            trials[key] = engine.ask("frame_cost", model=character.model, settings=character.render_settings)
        if not trials[key].done():
            return ""
        seconds, size = (frames * each for each in engine.answer(trials[key]))
    except USERS_ERRORS:
        return ""  # the preview has the same trouble, and says so
    duration = f"{math.ceil(seconds)} s" if seconds < 90 else f"{round(seconds / 60)} min"
    return f"{frames} frames: about {duration}, {math.ceil(size / 1e6)} MB"


def count() -> int:
    return sum(trial.done() for trial in trials.values())
