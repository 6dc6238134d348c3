"""The Moves step, and the Clips section of the Animate step."""

from bpy.types import Context, UILayout, UIList

from charactergan.motion.presets.figure import Figure
from charactergan.motion.presets.performing import RANGES

from ..animate.panels import draw_problem
from ..animate.subpanels import SectionPanel
from ..capture.options import options_of
from ..rig.clips import armature_of
from ..scene.characters import Character, selected_character
from ..scene.properties import Clip
from ..ui.sidebar import Section, Step, StepPanel, draw_way_to, paragraph
from ..ui.tasks import USERS_ERRORS
from .gallery import icon_of
from .library import figure_for, presets_for
from .playing import can_show
from .presets import missing_basics


class MovesPanel(StepPanel):
    bl_idname = "CHARACTERGAN_PT_moves"
    bl_label = "Moves"
    step = Step.MOVES

    def draw(self, context: Context) -> None:
        layout, character = self.layout, selected_character(context)
        if character is None:
            paragraph(layout, "Train a character first, or select one.")
            return
        draw_problem(layout, character)
        settings = character.settings
        try:
            figure = figure_for(character)
        except USERS_ERRORS as error:
            paragraph(layout, str(error), "ERROR")
        else:
            if missing := missing_basics(character):
                text = f"Add {len(missing)} Basic Moves" if len(missing) > 1 else f"Add {missing[0]}"
                layout.operator("charactergan.add_basic_moves", text=text, icon="ADD")
            else:
                draw_way_to(layout, Step.EXPORT, "Export Them")
            _draw_gallery(layout, character, figure)
        row = layout.split()
        row.label(text="Drawn Facing")
        row.prop(options_of(character), "facing", text="")
        for clip in settings.clips[settings.clip_index :][:1]:
            if clip.preset.move:
                _draw_sliders(layout.box(), clip)


def _draw_gallery(layout: UILayout, character: Character, figure: Figure) -> None:
    """A move that has been added is lit, and a click on it goes to its clip."""
    added = {clip.preset.move: clip.name for clip in character.settings.clips}
    grid = layout.grid_flow(row_major=True, columns=4, even_columns=True, align=True)
    for name, move in presets_for(figure.kind).items():
        cell = grid.column(align=True)
        cell.template_icon(icon_of(figure, move), scale=2)
        operator = "charactergan.play_clip" if name in added else "charactergan.add_preset"
        cell.operator(operator, text=name, translate=False, depress=name in added).name = added.get(
            name, name
        )


def _draw_sliders(layout: UILayout, clip: Clip) -> None:
    preset = clip.preset
    row = layout.row(align=True)
    row.prop(clip, "export", text=clip.name, translate=False)
    if preset.ground_speed:
        row.label(text=f"{preset.ground_speed:.0f} px/s")
        row.prop(preset, "root_motion")
    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    for name in RANGES:
        grid.prop(preset, name, slider=True)
    grid.operator("charactergan.add_preset", text="Add Another").name = preset.move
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


class ClipsPanel(SectionPanel):
    bl_idname = "CHARACTERGAN_PT_clips"
    bl_label = "Clips"
    section = Section.CLIPS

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
        layout.use_property_split = False
        for clip in settings.clips[settings.clip_index :][:1]:
            grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
            for name in ("start", "end", "step"):
                grid.prop(clip, name)
            grid.prop(clip, "loop", toggle=True)
            if has_armature or clip.action:
                layout.prop(clip, "action")
            if not can_show(character, clip):
                paragraph(layout, "To see this clip, choose its action in the Action Editor.", "INFO")
            grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
            for name in ("swap_limbs", "mirror_half", "close_loop", "retime_clip"):
                grid.operator(f"charactergan.{name}")
            layout.operator("charactergan.save_preset")


CLASSES = (MovesPanel, ClipList, ClipsPanel)
