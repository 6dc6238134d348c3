"""Which Python runs the worker. That is the user's choice alone: a .blend has no say in it."""

import os
from pathlib import Path

import bpy
from bpy.props import StringProperty
from bpy.types import AddonPreferences, Context

from .locations import environment_folder, finished_marker


class Preferences(AddonPreferences):
    bl_idname = __package__

    python: StringProperty(
        name="Python",
        description="A Python of your own that has the engine's libraries. Leave empty to use Set Up's",
        subtype="FILE_PATH",
    )

    def draw(self, context: Context) -> None:
        self.layout.prop(self, "python")
        self.layout.label(text=f"In use: {interpreter() or 'none yet. Press Set Up in the CharacterGAN tab'}")


def chosen_interpreter() -> Path | None:
    chosen = bpy.context.preferences.addons[__package__].preferences.python
    chosen = (chosen or os.environ.get("CHARACTERGAN_PYTHON", "")).strip(' "')
    return Path(chosen).expanduser() if chosen else None


def own_interpreter() -> Path:
    return environment_folder() / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def interpreter() -> Path | None:
    return chosen_interpreter() or (own_interpreter() if finished_marker().exists() else None)


CLASSES = (Preferences,)
