"""The Parts section of the Train step."""

from typing import ClassVar

from bpy.types import Context, UILayout

from ..authoring.easel import easel
from ..authoring.training import trainable_desk
from ..authoring.training_panel import TrainPanel
from ..scene.characters import Character, selected_character
from ..scene.paths import absolute
from ..ui.failures import draw_failure, saying_why_not
from ..ui.opening import OpenPath
from ..ui.sidebar import SidebarPanel, paragraph
from ..ui.tasks import draw_task
from .operators import PAINTING_PARTS, RepaintParts, WriteParts
from .view import FLAGS, NewPart, ShowParts, TogglePartSetting


class PartsPanel(SidebarPanel):
    bl_idname = "CHARACTERGAN_PT_parts"
    bl_parent_id = TrainPanel.bl_idname
    bl_label = "Parts"
    bl_options: ClassVar = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout, view = self.layout, easel.parts_view()
        with saying_why_not(layout):
            desk = trainable_desk(context.scene)
            layout.operator(ShowParts.bl_idname, icon="BRUSH_DATA", depress=view is not None)
            if view and view.label:
                layout.operator(NewPart.bl_idname, text="New Part...", icon="ADD")
                row = layout.row(align=True)
                for flag in FLAGS:
                    icon = "CHECKBOX_HLT" if view.is_set(view.label, flag, desk) else "CHECKBOX_DEHLT"
                    row.operator(TogglePartSetting.bl_idname, text=flag.title(), icon=icon).setting = flag
        if character := selected_character(context):
            _draw_repainting(layout, character)


def _draw_repainting(layout: UILayout, character: Character) -> None:
    column, path = layout.column(align=True), absolute(character.settings.parts_file)
    draw_task(column, WriteParts.bl_idname, text="Write Parts...", icon="EXPORT")
    is_written = bool(character.settings.parts_file) and path.is_file()
    row = column.row(align=True)
    text = "Repaint Parts" if is_written else "Repaint Parts..."
    if (button := draw_task(row, RepaintParts.bl_idname, text=text, icon="IMPORT")) and is_written:
        button.filepath = str(path)
        row.operator(RepaintParts.bl_idname, text="", icon="FILEBROWSER")
    if is_written:
        paragraph(layout, f"Paint on {path.name} in any program, save it, and press Repaint Parts.")
        layout.operator(OpenPath.bl_idname, text="Its Folder").path = str(path.parent)
    draw_failure(layout, PAINTING_PARTS)


CLASSES = (PartsPanel,)
