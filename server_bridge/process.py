"""One life of the worker process, as its parent sees it."""

import contextlib
import os
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

from charactergan.errors import CharacterGANError
from server_bridge import protocol
from server_bridge.protocol import Message, ProtocolError

NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # creationflags; Windows would open a black window


def engine_environment(engine: Path, processor_only: bool) -> dict[str, str]:
    """Variables that make a Python import our packages from `engine`, and none from where it runs."""
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONHOME"}
    device = {"CHARACTERGAN_DEVICE": "cpu"} if processor_only else {}
    return inherited | device | {"PYTHONPATH": str(engine), "PYTHONSAFEPATH": "1", "PYTHONUTF8": "1"}


class WorkerProcess:
    """Sending and receiving raise ProtocolError, saying what happened, once the process is of no more use."""

    def __init__(self, python: Path, engine: Path, processor_only: bool = False) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (open for as long as the process runs)
        self._sending = threading.Lock()
        self._hung = False
        try:
            self._child = subprocess.Popen(
                [python, "-m", "server_bridge.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env=engine_environment(engine, processor_only),
                creationflags=NO_CONSOLE,
            )
        except OSError as error:
            self._log.close()
            raise CharacterGANError(f"The worker cannot start with {python}: {error.strerror}") from error
        self.pid = self._child.pid

    def send(self, message: Message) -> None:
        assert self._child.stdin
        # If the pipe is broken, the next `receive` says why.
        with self._sending, contextlib.suppress(OSError, ValueError):
            protocol.send(self._child.stdin, message)

    def receive(self, patience: float, after_sending: Sequence[Message] = ()) -> Message:
        assert self._child.stdout
        watchdog = threading.Timer(patience, self._give_up)
        watchdog.daemon = True
        watchdog.start()
        try:
            for message in after_sending:
                self.send(message)
            return protocol.receive(self._child.stdout)
        except ProtocolError as error:
            cause = f"it gave no answer for {patience:g} s" if self._hung else self._last_words(error)
            raise ProtocolError(cause) from error
        finally:
            watchdog.cancel()

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()
        # Behind a launcher, such as a virtual environment's on Windows, it is this that ends the worker.
        assert self._child.stdin
        with contextlib.suppress(OSError):
            self._child.stdin.close()

    def close(self) -> None:
        assert self._child.stdout
        self.kill()
        self._child.stdout.close()
        self._log.close()

    def _give_up(self) -> None:
        self._hung = True
        self.kill()

    def _last_words(self, error: ProtocolError) -> str:
        try:
            code = self._child.wait(1)
        except subprocess.TimeoutExpired:
            return str(error)
        if code < 0:
            return f"it was ended by signal {-code}"
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else f"it ended with exit code {code}"
