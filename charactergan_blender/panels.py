"""The Animate step of the sidebar."""

from typing import ClassVar

from bpy.types import Context, UILayout, UIList

from . import engine
from .baking.clips import armature_of
from .characters import Character, all_characters, selected_character
from .preview import library, live, marks
from .properties import Clip, Keypoint
from .rig.armature import ik_rules
from .rig.reading import is_attached
from .sidebar import SidebarPanel, Step, paragraph
from .tasks import draw_task


class AnimatePanel(SidebarPanel):
    bl_idname = "CHARACTERGAN_PT_animate"
    bl_label = "6. Animate"
    bl_order = Step.ANIMATE

    def draw(self, context: Context) -> None:
        layout, characters, character = (
            self.layout,
            all_characters(context.scene),
            selected_character(context),
        )
        if not characters:
            paragraph(layout, "Add a character that you have trained, or try the sample.")
        column = layout.column(align=True)
        for other in characters:
            row = column.row(align=True)
            row.operator(
                "charactergan.select", text=other.name, translate=False, depress=other == character
            ).character = other.name
            if other == character:
                row.operator("charactergan.duplicate", text="", icon="DUPLICATE")
                row.operator("charactergan.change_model", text="", icon="FILE_FOLDER")
        row = layout.row(align=True)
        row.operator("charactergan.add_character", text="Add...", icon="ADD")
        row.operator("charactergan.add_sample", text="Sample", icon="MONKEY")
        if character:
            _draw_posing(layout, character)
            _draw_status(layout, character)


def _draw_posing(layout: UILayout, character: Character) -> None:
    column = layout.column(align=True)
    column.operator("charactergan.key_pose", icon="KEY_HLT")
    column.operator("charactergan.turn_around", icon="MOD_MIRROR")
    armature = armature_of(character)
    if armature is None:
        column.operator("charactergan.add_armature", icon="ARMATURE_DATA")
    elif rules := ik_rules(armature):
        row, using_ik = column.row(align=True), any(rule.influence for rule in rules)
        for text, use_ik in (("FK", False), ("IK", True)):
            row.operator("charactergan.switch_ik", text=text, depress=use_ik == using_ik).use_ik = use_ik


def _draw_status(layout: UILayout, character: Character) -> None:
    view = live.view_of(character)
    if view.problem:
        box = layout.box()
        paragraph(box, view.problem, "ERROR")
        if "Restore Keypoints" in view.problem:
            box.operator("charactergan.restore_keypoints")
        elif not view.fault:
            box.operator("charactergan.update_preview")
        return
    # Always the same two rows, so that the panels below do not jump about during a drag or playback.
    frame = view.channel.frame
    corrected = bool(
        frame and view.pose and not view.channel.waiting and marks.corrected_keypoints(view.pose, frame)
    )
    text, icon = _status(view, corrected)
    layout.label(text=text, icon=icon)
    row = layout.row()
    row.enabled = corrected
    draw_task(row, "charactergan.accept_correction")
    for mishap in engine.mishaps()[-1:]:
        paragraph(layout, mishap, "INFO")


def _status(view: live.View, corrected: bool) -> tuple[str, str]:
    frame = view.channel.frame
    if frame is None:
        return ("Baked frame", "RENDER_ANIMATION") if view.baked else ("Drawing...", "TIME")
    if not frame.whole:
        return "This pose tears it apart", "ERROR"
    if corrected:
        return "Red: moved to keep it whole", "INFO"
    if marks.far_keypoints(frame):
        return "Orange: unlike any drawing", "INFO"
    return "Live preview", "CHECKMARK"


class CharacterPanel(SidebarPanel):
    """A part of a step that is about the active character."""

    bl_parent_id = AnimatePanel.bl_idname
    bl_options: ClassVar = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return selected_character(context) is not None

    def draw(self, context: Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        if character := selected_character(context):
            self.draw_character(self.layout, character)

    def draw_character(self, layout: UILayout, character: Character) -> None:
        raise NotImplementedError


class PoseLibraryPanel(CharacterPanel):
    bl_idname = "CHARACTERGAN_PT_pose_library"
    bl_label = "Poses of the Drawings"

    def draw_character(self, layout: UILayout, character: Character) -> None:
        view = live.view_of(character)
        grid = layout.grid_flow(row_major=True, columns=3, even_columns=True)
        for number, drawing in enumerate(view.info.poses if view.info and not view.fault else (), 1):
            cell = grid.column(align=True)
            cell.template_icon(library.icon_of(character, drawing), scale=3)
            cell.operator("charactergan.use_drawing", text=str(number)).drawing = drawing


class KeypointList(UIList):
    bl_idname = "CHARACTERGAN_UL_keypoints"

    def draw_item(
        self,
        context: Context,
        layout: UILayout,
        data: object,
        keypoint: Keypoint,
        icon: int,
        owner: object,
        index_name: str,
    ) -> None:
        layout.label(text=keypoint.name, translate=False, icon="DOT" if is_attached(keypoint) else "ERROR")


class KeypointsPanel(CharacterPanel):
    bl_idname = "CHARACTERGAN_PT_keypoints"
    bl_label = "Keypoints and States"

    def draw_character(self, layout: UILayout, character: Character) -> None:
        settings, owner = character.settings, character.looks_owner.charactergan
        layout.use_property_decorate = True
        for look in owner.looks:
            if "\n" in look.states:
                layout.prop(look, "state", text=look.name, translate=False)
        layout.prop(owner, "mirrored")
        layout.template_list(KeypointList.bl_idname, "", settings, "keypoints", settings, "keypoint_index")
        for keypoint in settings.keypoints[settings.keypoint_index :][:1]:
            if look := owner.looks.get(keypoint.name):
                layout.prop(look, "layer")
                layout.prop(look, "hidden")
            layout.prop(keypoint, "target")
            if keypoint.target and keypoint.target.type == "ARMATURE":
                layout.prop_search(keypoint, "bone", keypoint.target.data, "bones")
                layout.row().prop(keypoint, "end", expand=True)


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
        layout.prop(clip, "name", text="", emboss=False, icon="ACTION" if clip.action else "TIME")
        layout.prop(clip, "loop")


class ClipsPanel(CharacterPanel):
    bl_idname = "CHARACTERGAN_PT_clips"
    bl_label = "Clips"

    def draw_character(self, layout: UILayout, character: Character) -> None:
        settings, row = character.settings, layout.row()
        row.template_list(ClipList.bl_idname, "", settings, "clips", settings, "clip_index", rows=3)
        buttons = row.column(align=True)
        buttons.operator("charactergan.add_clip", text="", icon="ADD")
        buttons.operator("charactergan.remove_clip", text="", icon="REMOVE")
        buttons.operator("charactergan.import_poses", text="", icon="IMPORT")
        has_armature = armature_of(character) is not None
        if has_armature:
            buttons.operator("charactergan.add_action_clips", text="", icon="ACTION")
        if not settings.clips:
            paragraph(layout, "With no clips, the scene's range is one.")
        for clip in settings.clips[settings.clip_index :][:1]:
            column = layout.column(align=True)
            for name in ("start", "end", "step"):
                column.prop(clip, name)
            if has_armature or clip.action:
                layout.prop(clip, "action")


class PreviewPanel(CharacterPanel):
    bl_idname = "CHARACTERGAN_PT_preview"
    bl_label = "Picture and Overlays"

    def draw_character(self, layout: UILayout, character: Character) -> None:
        layout.use_property_split = False
        for group in (
            ("fix", "share", "refine"),
            ("show_skeleton", "show_warnings", "onion_skins", "onion_step"),
        ):
            column = layout.column(align=True)
            for name in group:
                column.prop(character.settings, name)


CLASSES = (AnimatePanel, PoseLibraryPanel, KeypointList, KeypointsPanel, ClipList, ClipsPanel, PreviewPanel)
