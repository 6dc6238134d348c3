"""The Export step of the sidebar."""

from pathlib import Path
from typing import ClassVar

import bpy
from bpy.types import Context, UILayout

from ..animate.subpanels import CharacterPanel
from ..baked import freshness
from ..baked.estimate import estimate
from ..baked.record import Bake
from ..scene.characters import Character, selected_character
from ..ui.sidebar import Step, StepPanel, paragraph
from ..ui.tasks import draw_task, running
from .operators import PAINTING_CHOICES
from .ownership import default_folder
from .paintings import Outdated


class ExportPanel(StepPanel):
    bl_idname = "CHARACTERGAN_PT_export"
    bl_label = "Export"
    step = Step.EXPORT

    def draw(self, context: Context) -> None:
        layout, character = self.layout, selected_character(context)
        if character is None:
            paragraph(layout, "Train a character first, or select one.")
            return
        clips = character.settings.clips
        ticked = ", ".join(clip.name for clip in clips if clip.export) or "none is ticked"
        paragraph(layout, f"Clips: {ticked}." if clips else "With no clips, the scene's range is one.")
        layout.prop(character.settings.sheet, "format", text="")
        row = layout.row(align=True)
        row.scale_y = 1.4
        draw_task(row, "charactergan.export_sheet", text="Export Sheet...")
        draw_task(row, "charactergan.export_rig", text="Export Rig...")


class BakePanel(CharacterPanel):
    bl_idname = "CHARACTERGAN_PT_bake"
    bl_parent_id = ExportPanel.bl_idname
    bl_label = "Bake for Rendering"

    def draw_character(self, layout: UILayout, character: Character) -> None:
        layout.use_property_split, scene = False, bpy.context.scene
        row, folder = layout.row(align=True), default_folder(character)
        if button := draw_task(
            row, "charactergan.bake", text="Bake" if folder else "Bake...", icon="RENDER_ANIMATION"
        ):
            button.directory = str(folder or "")
            if folder:
                row.operator("charactergan.bake", text="", icon="FILE_FOLDER")
        if "charactergan.bake" not in running:
            frames = scene.frame_end - scene.frame_start + 1
            layout.label(text=estimate(character, frames))
            _draw_freshness(layout, character, folder)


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
    bl_parent_id = ExportPanel.bl_idname
    bl_label = "Sheet Options"
    bl_options: ClassVar = {"DEFAULT_CLOSED"}

    def draw_character(self, layout: UILayout, character: Character) -> None:
        options = character.settings.sheet
        layout.use_property_split = False
        for columns, group in (
            (1, ("skins_folder",)),
            (1, ("scale", "filter")),
            (2, ("crop", "in_place", "mirror", "merge_holds", "power_of_two", "bleed", "normals", "preview")),
            (2, ("trim",) if options.trim else ("trim", "grid")),
            (2, ("use_cell", "use_pivot", "use_extrude") + ("keep_cell",) * (not options.use_cell)),
            (1, [name for name in ("cell", "pivot", "extrude") if getattr(options, f"use_{name}")]),
            (2, ("max_size", "padding")),
            (1, ("view", "view_of", "mirrored_view") if options.view else ("view",)),
        ):
            grid = layout.grid_flow(row_major=True, columns=columns, even_columns=True, align=True)
            for name in group:
                grid.prop(options, name)


CLASSES = (ExportPanel, SheetPanel, BakePanel)
