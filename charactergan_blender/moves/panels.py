"""The Moves and Clips parts of the Animate step."""

from bpy.types import Context, UILayout, UIList

from charactergan.motion.presets.figure import KINDS
from charactergan.motion.presets.performing import RANGES

from ..animate.subpanels import CharacterPanel
from ..capture.options import options_of
from ..rig.clips import armature_of
from ..scene.characters import Character
from ..scene.properties import Clip
from ..ui.sidebar import AnimatePart, paragraph
from ..ui.tasks import USERS_ERRORS
from .gallery import icon_of
from .library import figure_for, presets_for
from .playing import can_show


class MovesPanel(CharacterPanel):
    bl_idname = "CHARACTERGAN_PT_moves"
    bl_label = "Moves"
    bl_order = AnimatePart.MOVES

    def draw_character(self, layout: UILayout, character: Character) -> None:
        layout.use_property_split = False
        settings = character.settings
        try:
            figure = figure_for(character)
        except USERS_ERRORS as error:
            paragraph(layout, str(error), "ERROR")
        else:
            grid = layout.grid_flow(row_major=True, columns=4, even_columns=True, align=True)
            for name, move in presets_for(figure.kind).items():
                cell = grid.column(align=True)
                cell.template_icon(icon_of(figure, move), scale=2.4)
                cell.operator("charactergan.add_preset", text=name, translate=False).name = name
            paragraph(layout, f"For {KINDS[figure.kind]}.")
        layout.prop(options_of(character), "facing")
        for clip in settings.clips[settings.clip_index :][:1]:
            if clip.preset.move:
                _draw_sliders(layout.box(), clip)


def _draw_sliders(layout: UILayout, clip: Clip) -> None:
    preset = clip.preset
    layout.label(text=clip.name, translate=False)
    column = layout.column(align=True)
    for name in RANGES:
        column.prop(preset, name, slider=True)
    if preset.ground_speed:
        row = layout.row()
        row.prop(preset, "root_motion")
        row.label(text=f"{preset.ground_speed:.0f} px/s")
    if preset.problem:
        paragraph(layout, preset.problem, "ERROR")
        layout.operator("charactergan.key_preset_again")


class ClipList(UIList):
    bl_idname = "CHARACTERGAN_UL_clips"

    def draw_item(
        self,
        context: Context,
        layout: UILayout,
        data: object,
        clip: Clip,
        icon: int,
        owner: object,
        index_name: str,
    ) -> None:
        layout.use_property_split = False  # or the name gets a third of the row
        layout.prop(clip, "name", text="", emboss=False, icon="ACTION" if clip.action else "TIME")
        layout.prop(clip, "loop", text="", emboss=False, icon="FILE_REFRESH" if clip.loop else "FORWARD")
        layout.prop(clip, "export", text="")


class ClipsPanel(CharacterPanel):
    bl_idname = "CHARACTERGAN_PT_clips"
    bl_label = "Clips"
    bl_order = AnimatePart.CLIPS

    def draw_character(self, layout: UILayout, character: Character) -> None:
        settings, row = character.settings, layout.row()
        row.template_list(ClipList.bl_idname, "", settings, "clips", settings, "clicked_clip", rows=3)
        buttons = row.column(align=True)
        buttons.operator("charactergan.add_clip", text="", icon="ADD")
        buttons.operator("charactergan.remove_clip", text="", icon="REMOVE")
        buttons.operator("charactergan.import_poses", text="", icon="IMPORT")
        buttons.operator("charactergan.export_poses", text="", icon="EXPORT")
        has_armature = armature_of(character) is not None
        if has_armature:
            buttons.operator("charactergan.add_action_clips", text="", icon="ACTION")
        if not settings.clips:
            paragraph(layout, "With no clips, the scene's range is one.")
        for clip in settings.clips[settings.clip_index :][:1]:
            column = layout.column(align=True)
            for name in ("start", "end", "step"):
                column.prop(clip, name)
            layout.prop(clip, "loop")
            if has_armature or clip.action:
                layout.prop(clip, "action")
            if not can_show(character, clip):
                paragraph(layout, "To see this clip, choose its action in the Action Editor.", "INFO")
            grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
            for name in ("swap_limbs", "mirror_half", "close_loop", "retime_clip"):
                grid.operator(f"charactergan.{name}")
            layout.operator("charactergan.save_preset")


CLASSES = (MovesPanel, ClipList, ClipsPanel)
