"""Asking the worker without waiting for it. Needs only the standard library."""

import threading
from collections.abc import Hashable
from concurrent.futures import Future
from itertools import takewhile
from pathlib import Path
from typing import Generic, TypeVar

from charactergan.errors import CharacterGANError
from server_bridge.process import WorkerProcess
from server_bridge.protocol import VERSION, Message, ProtocolError

PATIENCE = 60.0  # seconds of silence after which a worker counts as hung
START_PATIENCE = 300.0  # a virus scanner reads all of torch the first time
ATTEMPTS = 3
# Those that wait in a row are sent together, or the worker would idle while Blender holds Python's lock.
SHORT_JOBS = ("Draft",)

Result = TypeVar("Result", covariant=True)


class Request(Future[Message], Generic[Result]):
    """`Result` is what its reply unpacks to."""

    def __init__(self, message: Message) -> None:
        super().__init__()
        self.message = message
        self.progress = 0.0


class Worker:
    """Runs requests one at a time, in a process that is started when needed and again if it dies or hangs."""

    def __init__(
        self, python: Path, engine: Path, patience: float = PATIENCE, processor_only: bool = False
    ) -> None:
        self.python, self.processor_only = python, processor_only
        self.patience = patience
        self.mishaps: list[str] = []  # why the process had to be started again
        self._engine = engine
        self._process: WorkerProcess | None = None
        self._waiting: dict[Hashable, Request] = {}
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._serve, name="CharacterGAN worker", daemon=True)
        self._thread.start()

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def submit(self, message: Message, channel: Hashable = None) -> Request:
        """A request cancels the one waiting on its channel and takes its place in line, so none starves."""
        request: Request = Request(message)
        key = request if channel is None else channel
        with self._changed:
            if key in self._waiting:
                self._waiting[key].cancel()
            self._waiting[key] = request
            self._changed.notify()
        return request

    def cancel(self, request: Request) -> None:
        """A job that has begun stops when it next reports progress."""
        if not request.cancel() and request.running() and (process := self._process):
            process.send(Message("cancel"))

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for request in self._waiting.values():
                request.cancel()
            if self._process:
                self._process.kill()
            self._changed.notify()
        self._thread.join(5)

    def _serve(self) -> None:
        while turn := self._next():
            requests = [request for request in turn if request.set_running_or_notify_cancel()]
            try:
                if requests:
                    self._answer(requests)
            except Exception as error:
                for request in requests:
                    request.set_exception(error)
        self._discard_process()

    def _next(self) -> list[Request]:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            if self._closed:
                return []
            short = list(takewhile(lambda key: self._waiting[key].message.kind in SHORT_JOBS, self._waiting))
            return [self._waiting.pop(key) for key in short or [next(iter(self._waiting))]]

    def _answer(self, requests: list[Request]) -> None:
        """Takes each off the list as it is answered."""
        for _ in range(ATTEMPTS):
            process = self._process or self._start()
            try:
                _take(process.receive(self.patience, after_sending=[r.message for r in requests]), requests)
                while requests:
                    _take(process.receive(self.patience), requests)
                return
            except ProtocolError as error:
                self._discard_process()
                cause = str(error)
                self.mishaps.append(f"The worker was started again: {cause}")
        raise CharacterGANError(f"The worker stopped {ATTEMPTS} times on the same job: {cause}")

    def _start(self) -> WorkerProcess:
        with self._changed:
            if self._closed:
                raise CharacterGANError("The worker was stopped")
            process = self._process = WorkerProcess(self.python, self._engine, self.processor_only)
        try:
            hello = process.receive(START_PATIENCE)
            if hello != Message("hello", VERSION):
                raise ProtocolError(f"it speaks version {hello.body} of the protocol, not {VERSION}")
        except ProtocolError as error:
            self._discard_process()
            raise CharacterGANError(f"The worker cannot start with {self.python}: {error}") from error
        return process

    def _discard_process(self) -> None:
        with self._changed:
            process, self._process = self._process, None
        if process:
            process.close()


def _take(reply: Message, requests: list[Request]) -> None:
    if reply.kind == "progress":
        requests[0].progress = reply.body
    elif reply.kind == "error":
        requests.pop(0).set_exception(CharacterGANError(reply.body))
    else:
        requests.pop(0).set_result(reply)
