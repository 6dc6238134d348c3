"""Which torch this machine needs, where it comes from, and about how much that is."""

import os
import platform
import shutil
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from charactergan.errors import CharacterGANError

TORCH = "torch<2.14"  # later releases are untested
UV = "uv>=0.9"

# uv does not read pip's variables, and a studio has often set only those. pip's lists are split at spaces.
FROM_PIP = {
    "PIP_INDEX_URL": ("UV_DEFAULT_INDEX", " "),
    "PIP_EXTRA_INDEX_URL": ("UV_INDEX", " "),
    "PIP_FIND_LINKS": ("UV_FIND_LINKS", ","),
}
MIRRORS = (*FROM_PIP, *(name for name, _ in FROM_PIP.values()), "UV_INDEX_URL", "UV_EXTRA_INDEX_URL")


@dataclass(frozen=True)
class Build:
    title: str
    backend: str | None  # uv's name for the index of PyTorch's that has it; None is PyPI
    download: int  # megabytes, the other libraries included
    unpacked: int


CPU = Build("your processor", "cpu", *((310, 1020) if sys.platform == "win32" else (420, 1400)))
NVIDIA = Build("your NVIDIA card", "auto", 3000, 6000)  # uv picks the CUDA release that the driver can run
APPLE = Build("Apple silicon", None, 270, 950)


def build_for_this_machine() -> Build:
    """The smallest, since the puppet trains and draws on the processor."""
    if sys.platform == "darwin":
        if platform.machine() != "arm64":
            raise CharacterGANError("PyTorch is no longer made for Intel Macs, or for Blender's Intel build.")
        return APPLE
    return CPU


@cache
def has_nvidia_card() -> bool:
    return bool(shutil.which("nvidia-smi"))


def uses_mirror() -> bool:
    return any(os.environ.get(name) for name in MIRRORS)


def uv_environment(build: Build, downloads: Path) -> dict[str, str]:
    """Whatever the user has set for uv wins over our own choices."""
    ours = {"UV_CACHE_DIR": str(downloads), "UV_PYTHON": sys.executable, "UV_HTTP_TIMEOUT": "300"}
    ours["UV_SYSTEM_CERTS"] = ours["UV_NATIVE_TLS"] = "1"  # a proxy's certificate is among the system's
    if build.backend and not uses_mirror():  # it would go past the mirror
        ours["UV_TORCH_BACKEND"] = build.backend
    for pips, (uvs, separator) in FROM_PIP.items():
        if values := os.environ.get(pips, "").split():
            ours[uvs] = separator.join(values)
    if "UV_INDEX_URL" in os.environ:  # the older name, which the newer would override
        ours.pop("UV_DEFAULT_INDEX", None)
    theirs = {name: value for name, value in os.environ.items() if name not in ("PYTHONHOME", "PYTHONPATH")}
    return ours | theirs | {"NO_COLOR": "1", "PYTHONUTF8": "1"}
