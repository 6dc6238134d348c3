"""Whether the engine works: it does once it has rendered a frame of the sample."""

from dataclasses import dataclass
from pathlib import Path

import bpy

from server_bridge import calls
from server_bridge.client import Request

from ... import engine
from ...locations import SAMPLE_MODEL
from ...preferences import interpreter, processor_only
from ...ui.sidebar import redraw
from ...ui.tasks import USERS_ERRORS

# The puppet trains and draws on the processor, whatever else there is.
DEVICES = {
    "cpu": "the processor (CPU)",
    "cuda": "the processor, with the graphics card (CUDA) for Refine",
    "mps": "the processor, with the Apple GPU (MPS) for Refine",
}
LOOK_SECONDS = 0.2


@dataclass(frozen=True)
class Readiness:
    device: str = ""  # in words
    problem: str = ""


_asked: dict[tuple[Path | None, bool], Request[str]] = {}  # by the preferences


def readiness() -> Readiness | None:
    """None until the worker has answered."""
    chosen = interpreter(), processor_only()
    if (request := _asked.get(chosen)) is None or request.cancelled():
        forget()
        request = _asked[chosen] = engine.ask(calls.Device(SAMPLE_MODEL))
        bpy.app.timers.register(_redraw_when_answered, persistent=True)
    if not request.done():
        return None
    try:
        device = engine.answer(request)
    except USERS_ERRORS as error:
        return Readiness(problem=str(error))
    return Readiness(DEVICES[device])


def forget() -> None:
    _asked.clear()
    if bpy.app.timers.is_registered(_redraw_when_answered):
        bpy.app.timers.unregister(_redraw_when_answered)


def _redraw_when_answered() -> float | None:
    if all(request.done() for request in _asked.values()):
        redraw("UI")
        return None
    return LOOK_SECONDS
