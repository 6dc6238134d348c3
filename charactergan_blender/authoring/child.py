"""A program that runs beside Blender, and whose output is read without waiting for it."""

import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from charactergan.errors import CharacterGANError
from server_bridge.process import NO_CONSOLE

LINES_REPORTED = 6


class Child:
    def __init__(self, process: subprocess.Popen[bytes], output: IO[bytes]) -> None:
        self._process, self._output = process, output
        self._printed = b""

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def lines(self) -> list[str]:
        """The whole lines that it has printed so far."""
        self._printed += self._output.read()
        return self._printed.rpartition(b"\n")[0].decode(errors="replace").splitlines()

    def raise_failure(self, what: str) -> None:
        if code := self._process.returncode:
            words = [line.strip() for line in self.lines() if line.strip() and not line.startswith("{")]
            cause = "\n".join(words[-LINES_REPORTED:]).removeprefix("Error: ") or f"exit code {code}"
            raise CharacterGANError(f"{what} failed: {cause}")


@contextmanager
def started(command: Sequence[str | Path], environment: Mapping[str, str]) -> Iterator[Child]:
    """The program is ended with the block. Its input is closed then, and also if Blender dies."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        log = Path(scratch, "output")
        with (
            log.open("wb") as written,
            log.open("rb") as read,
            subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=written,
                stderr=written,
                env=environment,
                creationflags=NO_CONSOLE,
            ) as process,
        ):
            try:
                yield Child(process, read)
            finally:
                process.kill()
