"""Asking the worker without waiting for it. Needs only the standard library."""

import threading
from collections.abc import Hashable
from concurrent.futures import Future
from pathlib import Path

from charactergan.errors import CharacterGANError
from server_bridge.process import WorkerProcess
from server_bridge.protocol import VERSION, Message, ProtocolError

PATIENCE = 60.0  # seconds of silence after which a worker counts as hung
START_PATIENCE = 300.0  # a virus scanner reads all of torch the first time
ATTEMPTS = 3


class Request(Future[Message]):
    def __init__(self, message: Message) -> None:
        super().__init__()
        self.message = message
        self.progress = 0.0


class Worker:
    """Runs requests one at a time, in a process that is started when needed and again if it dies or hangs."""

    def __init__(self, python: Path, engine: Path, patience: float = PATIENCE) -> None:
        self.python = python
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
        request = Request(message)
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
        while request := self._next():
            if request.set_running_or_notify_cancel():
                try:
                    request.set_result(self._answer(request))
                except Exception as error:
                    request.set_exception(error)
        self._discard_process()

    def _next(self) -> Request | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            return None if self._closed else self._waiting.pop(next(iter(self._waiting)))

    def _answer(self, request: Request) -> Message:
        for _ in range(ATTEMPTS):
            process = self._process or self._start()
            try:
                reply = process.receive(self.patience, after_sending=request.message)
                while reply.kind == "progress":
                    request.progress = reply.body
                    reply = process.receive(self.patience)
            except ProtocolError as error:
                self._discard_process()
                cause = str(error)
                self.mishaps.append(f"The worker was started again: {cause}")
                continue
            if reply.kind == "error":
                raise CharacterGANError(reply.body)
            return reply
        raise CharacterGANError(f"The worker stopped {ATTEMPTS} times on the same job: {cause}")

    def _start(self) -> WorkerProcess:
        with self._changed:
            if self._closed:
                raise CharacterGANError("The worker was stopped")
            process = self._process = WorkerProcess(self.python, self._engine)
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
