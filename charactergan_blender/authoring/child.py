"""A program that runs beside Blender, and whose output is read without waiting for it."""

import subprocess
import tempfile
from collections import deque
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
        self._unfinished = b""
        self._last_words: deque[str] = deque(maxlen=LINES_REPORTED)

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def news(self) -> list[str]:
        """The lines of JSON that it has printed since the last call. Others are kept, in case it fails."""
        whole, _, self._unfinished = (self._unfinished + self._output.read()).rpartition(b"\n")
        lines = [line.strip() for line in whole.decode(errors="replace").splitlines()]
        self._last_words.extend(line for line in lines if line and not line.startswith("{"))
        return [line for line in lines if line.startswith("{")]

    def raise_failure(self, what: str) -> None:
        if code := self._process.returncode:
            self.news()
            cause = "\n".join(self._last_words).removeprefix("Error: ") or f"exit code {code}"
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
