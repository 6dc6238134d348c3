"""The add-on's one worker, and how to ask it for something."""

from collections.abc import Generator, Hashable
from concurrent.futures import wait
from pathlib import Path

from charactergan.errors import CharacterGANError
from server_bridge.calls import Call, Result
from server_bridge.client import Request, Worker
from server_bridge.values import pack, unpack

from .locations import ENGINE
from .preferences import interpreter, processor_only
from .ui.tasks import Progress

_worker: Worker | None = None


def required_interpreter() -> Path:
    python = interpreter()
    if python is None:
        raise CharacterGANError(
            "The worker has no Python yet. Press Set Up in the CharacterGAN tab, or name one in the "
            "add-on's preferences or in CHARACTERGAN_PYTHON"
        )
    return python


def worker() -> Worker:
    global _worker
    python = required_interpreter()
    if _worker is None or (_worker.python, _worker.processor_only) != (python, processor_only()):
        stop()
        _worker = Worker(python, ENGINE, processor_only=processor_only())
    return _worker


def ask(call: Call[Result], channel: Hashable = None) -> Request[Result]:
    """Returns at once. On a channel, only the newest request is kept waiting."""
    return worker().submit(pack(type(call).__name__, vars(call)), channel)


def answer(request: Request[Result]) -> Result:
    """Waits if the request is not done, and raises its error if it failed."""
    if request.cancelled():
        raise CharacterGANError("The worker was stopped")
    return unpack(request.result())


def run(
    title: str, call: Call[Result], span: tuple[float, float] = (0, 1)
) -> Generator[Progress, None, Result]:
    """A job as a step of a task: `result = yield from run(...)`. Cancelling the task cancels the job.

    `span` is the stretch of the progress bar that it fills.
    """
    request = ask(call)
    try:
        while not request.done():
            done = span[0] + (span[1] - span[0]) * request.progress
            yield Progress(title, done, pause=lambda seconds: wait([request], seconds))
    finally:
        if _worker:
            _worker.cancel(request)
    return answer(request)


def mishaps() -> list[str]:
    return _worker.mishaps if _worker else []


def stop() -> None:
    """The next request starts a new worker."""
    global _worker
    if _worker:
        _worker.close()
    _worker = None


unregister = stop
