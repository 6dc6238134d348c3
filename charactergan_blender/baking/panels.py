"""The Bake and Export step of the sidebar."""

from pathlib import Path

from bpy.types import Context, UILayout

from ..animate.subpanels import CharacterPanel
from ..baked import freshness
from ..baked.estimate import estimate
from ..baked.record import Bake
from ..scene.characters import Character, selected_character
from ..ui.sidebar import SidebarPanel, Step, paragraph
from ..ui.tasks import draw_task, running
from .operators import PAINTING_CHOICES
from .ownership import default_folder
from .paintings import Outdated


class BakePanel(SidebarPanel):
    bl_idname = "CHARACTERGAN_PT_bake"
    bl_label = "8. Bake and Export"
    bl_order = Step.BAKE

    def draw(self, context: Context) -> None:
        layout, character = self.layout, selected_character(context)
        if character is None:
            paragraph(layout, "Add or select a character under Animate first.")
            return
        row, folder = layout.row(align=True), default_folder(character)
        if button := draw_task(
            row, "charactergan.bake", text="Bake" if folder else "Bake...", icon="RENDER_ANIMATION"
        ):
            button.directory = str(folder or "")
            if folder:
                row.operator("charactergan.bake", text="", icon="FILE_FOLDER")
        if "charactergan.bake" not in running:
            frames = context.scene.frame_end - context.scene.frame_start + 1
            layout.label(text=estimate(character, frames))
            _draw_freshness(layout, character, folder)
        layout.prop(character.settings.sheet, "format", text="")
        draw_task(layout, "charactergan.export_sheet", text="Export Sheet...", icon="EXPORT")
        draw_task(layout, "charactergan.export_rig", text="Export Rig...", icon="ARMATURE_DATA")


def _draw_freshness(layout: UILayout, character: Character, folder: Path | None) -> None:
    verdict = freshness.verdicts.get(character.uid)
    if Bake.of(character) is None:
        paragraph(layout, "Not baked. Bake before you share this file or send it to a farm.", "INFO")
        return
    if verdict is None:
        layout.label(text="Baked, not checked yet", icon="TIME")
    elif verdict.stale_frame is None:
        layout.label(text="The bake is up to date", icon="CHECKMARK")
    elif verdict.painted:
        paragraph(layout, f"Frame {verdict.stale_frame} has changed since you painted over it.", "ERROR")
        row = layout.row(align=True)
        for choice in (Outdated.USE, Outdated.SET_ASIDE):
            button = row.operator("charactergan.bake", text=PAINTING_CHOICES[choice][0])
            button.directory, button.paintings = str(folder or ""), choice.value
            button.start = button.end = verdict.stale_frame
    else:
        paragraph(layout, f"The bake is out of date, at frame {verdict.stale_frame} at least.", "ERROR")
    layout.prop(character.settings, "show_bake")


class SheetPanel(CharacterPanel):
    bl_idname = "CHARACTERGAN_PT_sheet"
    bl_parent_id = BakePanel.bl_idname
    bl_label = "Sheet Options"

    def draw_character(self, layout: UILayout, character: Character) -> None:
        options = character.settings.sheet
        layout.use_property_split = False
        for group in (
            ("scale", "filter", "crop", "in_place", "mirror", "merge_holds"),
            ("use_pivot", "pivot") if options.use_pivot else ("use_pivot",),
            ("use_cell", "cell") if options.use_cell else ("use_cell", "keep_cell"),
            ("trim",) if options.trim else ("trim", "grid"),
            ("power_of_two", "bleed", "normals", "preview", "max_size", "padding"),
            ("skins_folder",),
            ("use_extrude", "extrude") if options.use_extrude else ("use_extrude",),
            ("view", "view_of", "mirrored_view") if options.view else ("view",),
        ):
            column = layout.column(align=True)
            for name in group:
                column.prop(options, name)


CLASSES = (BakePanel, SheetPanel)
