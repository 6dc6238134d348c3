"""Remembering what was read from a file for as long as the file stays the same."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

Content = TypeVar("Content")


def until_changed(read: Callable[[Path], Content], kept: int) -> Callable[[Path], Content]:
    @lru_cache(kept)
    def read_version(path: Path, *version: int) -> Content:
        return read(path)

    return lambda path: read_version(path, *version_of(path))


def version_of(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size, status.st_ino
