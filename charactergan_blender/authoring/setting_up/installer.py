"""Building the environment with uv. All of it goes into the add-on's user folder."""

import importlib.metadata
import importlib.util
import os
import shutil
import sys
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from charactergan.core.files import write_whole
from charactergan.errors import CharacterGANError

from ...locations import WHEELS, environment_folder, finished_marker, user_folder
from ...preferences import chosen_interpreter, own_interpreter
from ...ui.tasks import Progress, Steps
from ..child import started
from .sources import TORCH, UV, Build, uv_environment

FOLDERS_PER_STEP = 40


def build_environment(build: Build, share: float, add: bool = False) -> Steps:
    """Fills `share` of the progress bar. What was downloaded is kept for another try, until one succeeds.

    With `add`, the environment stays and gains only what it lacks.
    """
    downloads = user_folder() / "downloads"
    variables = uv_environment(build, downloads / "libraries")
    _check_room(0 if add else build.unpacked)
    uv = yield from _uv(downloads / "uv", variables)
    if not add:
        yield from _empty_environment(uv, variables)
    # The wheel goes by its name: uv takes a path for a URL, and stumbles over some of its signs.
    install: list[str | Path] = [uv, "pip", "install", "--directory", WHEELS, "--python", own_interpreter()]
    install += ["--only-binary", ":all:"]  # or a Mac would compile a release that has no wheel for it yet
    sizes = _growing_size(Path(variables["UV_CACHE_DIR"]))
    for _ in _run("Installing the libraries", [*install, _wheel().name, TORCH], variables):
        done = min(next(sizes) / 1e6 / build.unpacked, 1)
        yield Progress("Getting the libraries", share * round(done, 2))
    write_whole(finished_marker(), _libraries())
    shutil.rmtree(downloads, ignore_errors=True)


def lacks_libraries() -> bool:
    """Set Up built the environment for a release that needed others."""
    return (
        not chosen_interpreter()
        and finished_marker().exists()
        and finished_marker().read_bytes() != _libraries()
    )


def _wheel() -> Path:
    return next(WHEELS.glob("charactergan-*.whl"))


@cache
def _libraries() -> bytes:
    [wheel] = importlib.metadata.distributions(path=[str(_wheel())])
    return "\n".join(wheel.requires or ()).encode()


def _empty_environment(uv: Path, variables: Mapping[str, str]) -> Steps:
    finished_marker().unlink(missing_ok=True)
    # uv clears only a real environment. That is left to it: torch's paths are too long for us on Windows.
    if not (environment_folder() / "pyvenv.cfg").exists():
        shutil.rmtree(environment_folder(), ignore_errors=True)
    yield from _run("Preparing", [uv, "venv", "--no-project", "--clear", environment_folder()], variables)


def _uv(folder: Path, variables: Mapping[str, str]) -> Generator[Progress, None, Path]:
    """A recent one of our own, which Blender's pip fetches. Some Linux distributions leave pip out."""
    uv = folder / "bin" / ("uv.exe" if os.name == "nt" else "uv")
    if not importlib.util.find_spec("pip"):
        if theirs := shutil.which("uv"):
            return Path(theirs)
        raise CharacterGANError(
            "This Blender's Python has no pip. Use Blender from blender.org, or install your system's "
            "package of pip or uv."
        )
    if not uv.exists():
        pip = [sys.executable, "-m", "pip", "install", "--no-input", "--no-cache-dir", "--only-binary=:all:"]
        yield from _run("Getting the installer", [*pip, "--upgrade", "--target", folder, UV], variables)
    return uv


def _run(title: str, command: Sequence[str | Path], variables: Mapping[str, str]) -> Steps:
    with started(command, variables) as child:
        while child.running:
            yield Progress(title, 0)
        child.raise_failure(title)


def _check_room(megabytes: int) -> None:
    free = shutil.disk_usage(user_folder()).free // 10**6
    if free < megabytes:
        raise CharacterGANError(f"{user_folder()} has {free} MB free, and Set Up needs {megabytes} MB.")


def _growing_size(folder: Path) -> Iterator[int]:
    """uv tells no progress to a program, so its downloads are weighed, a few folders at a time."""
    known = 0
    while True:
        total, walk = 0, os.walk(folder)
        while folders := list(islice(walk, FOLDERS_PER_STEP)):
            for parent, _, names in folders:
                with suppress(OSError):  # moved meanwhile
                    total += sum(Path(parent, name).stat().st_size for name in names)
            yield (known := max(known, total))
        yield known
