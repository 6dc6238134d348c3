"""Where the zip's contents are once installed, and where the add-on may keep its own files."""

from pathlib import Path

import bpy

INSTALLED = Path(__file__).parent  # emptied on every upgrade
ENGINE = INSTALLED / "engine"
WHEELS = INSTALLED / "wheels"
SAMPLE = INSTALLED / "sample"
SAMPLE_MODEL = SAMPLE / "pip.safetensors"


def user_folder() -> Path:
    return Path(bpy.utils.extension_path_user(__package__, create=True))


def environment_folder() -> Path:
    """The virtual environment that Set Up builds for the worker."""
    return user_folder() / "environment"


def finished_marker() -> Path:
    """Written last, so that a set-up that was cut short does not count. It lists what was installed."""
    return environment_folder() / "finished"
