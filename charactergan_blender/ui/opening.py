"""Handing a picture or a folder to the system, which would just as readily run a program.

The paths come from a .blend or a character folder, and those may be a stranger's.
"""

from pathlib import Path
from typing import ClassVar

import bpy
from bpy.props import StringProperty
from bpy.types import Context

from charactergan.character.layout import PICTURE_SUFFIXES
from charactergan.errors import CharacterGANError

from .tasks import ReportingOperator


class OpenPath(ReportingOperator):
    """Open it outside Blender"""

    bl_idname = "charactergan.open_path"
    bl_label = "Open"
    bl_options: ClassVar = {"INTERNAL"}

    path: StringProperty()

    def act(self, context: Context) -> None:
        path = harmless(Path(self.path))
        if path.is_file() and context.preferences.filepaths.image_editor:
            bpy.ops.image.external_edit(filepath=str(path))
        else:
            bpy.ops.wm.path_open(filepath=str(path))


def harmless(path: Path) -> Path:
    """What it links to, if that is a picture or a plain folder. On macOS a program is a folder too."""
    path = path.resolve(strict=True)
    if path.is_dir():
        runs = path.suffix.lower() == ".app" or bool(path.suffix and (path / "Contents").is_dir())
    else:
        runs = path.suffix.lower() not in PICTURE_SUFFIXES
    if runs:
        raise CharacterGANError(f"{path} is neither a picture nor a folder of them, so it is not opened")
    return path


CLASSES = (OpenPath,)
