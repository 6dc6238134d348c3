"""Real Blender with the real zip installed in a profile of its own. The worker runs in .venv."""

import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
PACKAGE = "bl_ext.user_default.charactergan"
PROFILE = tempfile.TemporaryDirectory(prefix="blender profilé ")
os.environ["BLENDER_USER_RESOURCES"] = PROFILE.name
os.environ.setdefault("CHARACTERGAN_PYTHON", str(ROOT / ".venv/bin/python"))

import bpy  # noqa: E402 (it reads the profile's place as it loads)


class Modules:
    """`addon.engine` is the installed add-on's module of that name; `addon("a.b")` reaches deeper."""

    def __call__(self, name):
        return importlib.import_module(f"{PACKAGE}.{name}")

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return self(name)


@pytest.fixture(scope="session")
def addon_zip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, ROOT / "build_addon.py", folder], check=True)
    return next(folder.glob("*.zip"))


@pytest.fixture(scope="session")
def addon(addon_zip):
    bpy.ops.extensions.package_install_files(
        filepath=str(addon_zip), repo="user_default", enable_on_install=True
    )
    assert PACKAGE in bpy.context.preferences.addons
    yield Modules()
    bpy.ops.preferences.addon_disable(module=PACKAGE)


@pytest.fixture(autouse=True)
def empty_file(addon):
    bpy.ops.wm.read_homefile(use_empty=True)


@pytest.fixture(scope="session")
def model(addon):
    return addon.locations.SAMPLE_MODEL


@pytest.fixture(scope="session")
def command_line():
    """Runs `charactergan ARGUMENTS...` in the worker's Python."""

    def run(*arguments):
        command = [os.environ["CHARACTERGAN_PYTHON"], "-m", "charactergan", *map(str, arguments)]
        subprocess.run(command, check=True, cwd=ROOT)

    return run


@pytest.fixture(scope="session")
def read_png():
    """[height, width, 4] bytes, top row first, as Blender reads the file."""

    def read(path):
        image = bpy.data.images.load(str(path))
        pixels = np.empty(len(image.pixels), np.float32)
        image.pixels.foreach_get(pixels)
        width, height = image.size
        bpy.data.images.remove(image)
        return np.rint(pixels * 255).astype(np.uint8).reshape(height, width, 4)[::-1]

    return read
