"""Files: refusing one that is too large to read or not ours to replace, and writing so that a crash leaves
the earlier one whole."""

import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from charactergan.errors import CharacterGANError

SCRATCH = ".charactergan-{}.part"
ABANDONED_SECONDS = 24 * 3600  # a younger scratch file may be another process's work in hand
LOCK_PAUSES = (0.01, 0.05, 0.2, 0.5, 1, 1, 2)  # in seconds


def require_file(path: Path, kind: str, most_bytes: int) -> None:
    if not path.is_file():
        cause = "this is a folder, not a file" if path.is_dir() else "there is no such file"
        raise CharacterGANError(f"{path}: {cause}.")
    if path.stat().st_size > most_bytes:
        raise CharacterGANError(f"{path}: a {kind} file may hold at most {most_bytes >> 20} MB.")


def require_replaceable(path: Path, kind: str, is_of_kind: Callable[[Path], bool]) -> None:
    """An output may take the place of an empty file, or of an earlier one of its own kind."""
    if path.is_dir():
        raise CharacterGANError(f"{path} is a folder. Name the file to write.")
    if path.exists() and not (path.is_file() and (not path.stat().st_size or is_of_kind(path))):
        raise CharacterGANError(
            f"{path} is in the way, and is no {kind} of CharacterGAN's. Move it, or choose another name."
        )


def is_same_file(a: Path, b: Path) -> bool:
    """Under whatever spelling or link, and whether or not it has been written yet."""
    return a.samefile(b) if a.exists() and b.exists() else a.resolve() == b.resolve()


def head_of(path: Path, length: int) -> bytes:
    with path.open("rb") as file:
        return file.read(length)


@contextmanager
def replacing_all(paths: Iterable[Path]) -> Iterator[dict[Path, Path]]:
    """Yield a scratch path beside each path. Only if the whole block succeeds do they take their places."""
    scratches = {path: path.with_name(SCRATCH.format(uuid.uuid4().hex)) for path in paths}
    for folder in {path.parent for path in scratches}:
        if folder.is_file():
            raise CharacterGANError(f"{folder} is a file, where a folder is needed. Choose another name.")
        folder.mkdir(parents=True, exist_ok=True)
        _sweep(folder)
    try:
        yield scratches
        for path, scratch in scratches.items():
            _move(scratch, path)
    except OSError as error:
        # A full disk names no file, and a scratch file's name would mean nothing to the user.
        meant = {None: next(iter(scratches))} | {str(scratch): path for path, scratch in scratches.items()}
        if not error.errno or error.filename not in meant:
            raise
        raise OSError(error.errno, error.strerror, str(meant[error.filename])) from error
    finally:
        for scratch in scratches.values():
            with suppress(OSError):
                scratch.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    with replacing_all([path]) as scratches:
        yield scratches[path]


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def _move(scratch: Path, path: Path) -> None:
    """Windows refuses for as long as the preview, a virus scanner or a cloud drive is reading either file."""
    for pause in LOCK_PAUSES:
        with suppress(PermissionError):
            scratch.replace(path)
            return
        time.sleep(pause)
    scratch.replace(path)


@cache
def _sweep(folder: Path) -> None:
    """Remove what killed runs left behind."""
    for scratch in folder.glob(SCRATCH.format("*")):
        with suppress(OSError):
            if time.time() - scratch.stat().st_mtime > ABANDONED_SECONDS:
                scratch.unlink()
