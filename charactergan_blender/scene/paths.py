"""Blender's `//` paths, which let a project folder be moved."""

import os
from pathlib import Path

import bpy

# The options of an operator's path. From 4.5 on, Blender warns of `//` unless told that we understand it.
PATH_OPTIONS = {"SKIP_SAVE", "HIDDEN"} | (
    {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()
)


def absolute(path: str) -> Path:
    """Without `..`, but with links left as they are, as Blender does it."""
    return Path(os.path.abspath(os.path.expanduser(bpy.path.abspath(path))))  # noqa: PTH100, PTH111


def relative(path: Path, blend: str) -> str:
    """As the file `blend` should store it. An unsaved file, or one on another drive, stores it whole."""
    if not blend or Path(blend).drive.lower() != path.drive.lower():
        return str(path)
    return "//" + relative_to(Path(blend).parent, path)


def relative_to(folder: Path, path: Path) -> str:
    """With `..` where needed, or whole if it is on another drive."""
    same_drive = folder.drive.lower() == path.drive.lower()
    return Path(os.path.relpath(path, folder) if same_drive else path).as_posix()
