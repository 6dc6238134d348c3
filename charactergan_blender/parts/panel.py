"""The Parts step of the sidebar."""

import bpy
from bpy.types import Context, UILayout

from ..animate.subpanels import CharacterPanel
from ..authoring.easel import easel
from ..authoring.training import Train, model_path, trainable_desk
from ..scene.characters import Character, all_characters
from ..scene.paths import absolute
from ..ui.failures import draw_failure, saying_why_not
from ..ui.opening import OpenPath
from ..ui.sidebar import Step, StepPanel, paragraph
from ..ui.tasks import draw_task, running
from .operators import PAINTING_PARTS, RepaintParts, WriteParts
from .view import FLAGS, AddChain, NewPart, ShowParts, TogglePartSetting


class PartsPanel(StepPanel):
    bl_idname = "CHARACTERGAN_PT_parts"
    bl_label = "Parts"
    step = Step.PARTS

    def draw(self, context: Context) -> None:
        layout, view = self.layout, easel.parts_view()
        with saying_why_not(layout):
            desk = trainable_desk(context.scene)
            layout.operator(ShowParts.bl_idname, icon="BRUSH_DATA", depress=view is not None)
            if view and view.label:
                row = layout.row(align=True)
                row.operator(NewPart.bl_idname, text="New Part...")
                row = row.row(align=True)
                row.enabled = view.can_chain(desk)
                row.operator(AddChain.bl_idname, depress=view.chaining)
                row = layout.row(align=True)
                for flag in FLAGS:
                    icon = "CHECKBOX_HLT" if view.is_set(view.label, flag, desk) else "CHECKBOX_DEHLT"
                    row.operator(TogglePartSetting.bl_idname, text=flag.title(), icon=icon).setting = flag
            if view and Train.bl_idname not in running:
                row = layout.row()
                row.scale_y = 1.4
                button = row.operator(Train.bl_idname, text="Train With This Cut", icon="PLAY")
                button.resume = model_path(context.scene).exists()


class RepaintPanel(CharacterPanel):
    bl_idname = "CHARACTERGAN_PT_repaint"
    bl_parent_id = PartsPanel.bl_idname
    bl_label = "Repaint"

    def draw_character(self, layout: UILayout, character: Character) -> None:
        if len(all_characters(bpy.context.scene)) > 1:
            layout.label(text=character.name, translate=False)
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


CLASSES = (PartsPanel, RepaintPanel)
