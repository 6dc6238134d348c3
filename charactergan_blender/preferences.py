"""Which Python runs the worker, and on what. That is the user's choice alone: a .blend has no say in it."""

import os
from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import AddonPreferences, Context

from .locations import environment_folder, finished_marker


class Preferences(AddonPreferences):
    bl_idname = __package__

    python: StringProperty(
        name="Python",
        description="A Python of your own that has the engine's libraries. Leave empty to use Set Up's",
        subtype="FILE_PATH",
    )
    processor_only: BoolProperty(
        name="Processor Only",
        description="Keep Refine and the paper's generator off the graphics card, if its memory runs out",
    )

    def draw(self, context: Context) -> None:
        self.layout.prop(self, "processor_only")
        self.layout.prop(self, "python")
        self.layout.label(text=f"In use: {interpreter() or 'none yet. Press Set Up in the CharacterGAN tab'}")


def processor_only() -> bool:
    return bpy.context.preferences.addons[__package__].preferences.processor_only


def chosen_interpreter() -> Path | None:
    chosen = bpy.context.preferences.addons[__package__].preferences.python
    chosen = (chosen or os.environ.get("CHARACTERGAN_PYTHON", "")).strip(' "')
    return Path(chosen).expanduser() if chosen else None


def own_interpreter() -> Path:
    return environment_folder() / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def interpreter() -> Path | None:
    return chosen_interpreter() or (own_interpreter() if finished_marker().exists() else None)


CLASSES = (Preferences,)
