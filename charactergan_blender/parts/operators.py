"""Writing the parts as a layered file, and reading what was painted in it."""

from pathlib import Path

import bpy
from bpy.props import StringProperty
from bpy.types import Context, Event

from server_bridge import calls

from .. import engine
from ..attaching.steps import change_model
from ..authoring.easel import easel
from ..authoring.fixing import folder_of_drawings
from ..scene.characters import active_character, find_character
from ..scene.paths import PATH_OPTIONS, absolute
from ..ui.failures import NotYet, remembering_failure
from ..ui.tasks import USERS_ERRORS, Steps, TaskOperator

PAINTING_PARTS = "painting parts"  # the name under which the last failure is remembered


class PartsFileOperator(TaskOperator):
    filepath: StringProperty(subtype="FILE_PATH", options=PATH_OPTIONS)
    filter_glob: StringProperty(default="*.ora;*.psd", options={"HIDDEN"})

    def invoke(self, context: Context, event: Event) -> set[str]:
        if self.filepath:
            return self.execute(context)
        character = active_character(context)
        try:
            folder = folder_of_drawings(context.scene, character)
        except USERS_ERRORS:
            folder = absolute("//") if bpy.data.filepath else Path.home()
        last = character.settings.parts_file
        self.filepath = str(absolute(last) if last else folder / f"{folder.name}-parts.psd")
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


class WriteParts(PartsFileOperator):
    """Save the parts as layers, each whole and in place, in a .psd or .ora file to paint on"""

    bl_idname = "charactergan.write_parts"
    bl_label = "Write Parts"

    def steps(self, context: Context) -> Steps:
        character, path = active_character(context), absolute(self.filepath)
        uid = character.uid
        with remembering_failure(PAINTING_PARTS):
            names = yield from engine.run("Writing", calls.WriteParts(character.model, path))
        find_character(uid).settings.parts_file = str(path)
        self.report({"INFO"}, f"Wrote {len(names)} parts to {path}")


class RepaintParts(PartsFileOperator):
    """Put what you painted in the parts file into every frame. Training keeps it"""

    bl_idname = "charactergan.repaint_parts"
    bl_label = "Repaint Parts"

    def steps(self, context: Context) -> Steps:
        character = active_character(context)
        if not (file := self.filepath or character.settings.parts_file):
            raise NotYet("Write the parts first, and paint on them.")
        path, source = absolute(file), character.model
        with remembering_failure(PAINTING_PARTS):
            character, names = yield from change_model(
                context, "Repainting", lambda model, folder: calls.Repaint(model, folder, path, source)
            )
        character.settings.parts_file = str(path)
        easel.close()  # to show the character in its new paint
        self.report({"INFO"}, f"Repainted {', '.join(names)}" if names else f"Nothing is painted in {path}")


CLASSES = (WriteParts, RepaintParts)
