"""Sections of the Animate step: poses, keypoints and the picture."""

from pathlib import Path
from typing import ClassVar

from bpy.types import Context, UILayout, UIList

from ..preview import library, live
from ..rig.controls import is_attached, root_of
from ..scene.characters import Character, selected_character
from ..scene.properties import Keypoint
from ..ui.sidebar import Section, SidebarPanel, shown
from .panels import AnimatePanel


class CharacterPanel(SidebarPanel):
    """A part of a step that is about the active character."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        return selected_character(context) is not None

    def draw(self, context: Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        if character := selected_character(context):
            self.draw_character(self.layout, character)

    def draw_character(self, layout: UILayout, character: Character) -> None:
        raise NotImplementedError


class SectionPanel(CharacterPanel):
    bl_parent_id = AnimatePanel.bl_idname
    section: Section

    @classmethod
    def poll(cls, context: Context) -> bool:
        return shown.section == cls.section and super().poll(context)


class PoseLibraryPanel(SectionPanel):
    bl_idname = "CHARACTERGAN_PT_pose_library"
    bl_label = "Poses of the Drawings"
    section = Section.POSE
    bl_options: ClassVar = {"DEFAULT_CLOSED"}

    def draw_character(self, layout: UILayout, character: Character) -> None:
        view = live.view_of(character)
        grid = layout.grid_flow(row_major=True, columns=3, even_columns=True)
        for drawing in view.info.poses if view.info and not view.fault else ():
            cell = grid.column(align=True)
            cell.template_icon(library.icon_of(character, drawing), scale=3)
            cell.operator(
                "charactergan.use_drawing", text=Path(drawing).stem, translate=False
            ).drawing = drawing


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


class KeypointsPanel(SectionPanel):
    bl_idname = "CHARACTERGAN_PT_keypoints"
    bl_label = "Keypoints and States"
    section = Section.KEYPOINTS

    def draw_character(self, layout: UILayout, character: Character) -> None:
        settings, owner = character.settings, character.looks_owner.charactergan
        layout.use_property_decorate = True
        for look in owner.looks:
            if "\n" in look.states:
                layout.prop(look, "state", text=look.name, translate=False)
        layout.prop(owner, "mirrored")
        if root_of(character) is None:
            layout.prop(owner, "squash")
        layout.template_list(KeypointList.bl_idname, "", settings, "keypoints", settings, "keypoint_index")
        for keypoint in settings.keypoints[settings.keypoint_index :][:1]:
            if look := owner.looks.get(keypoint.name):
                layout.prop(look, "layer")
                layout.prop(look, "hidden")
            layout.prop(keypoint, "target")
            if keypoint.target and keypoint.target.type == "ARMATURE":
                layout.prop_search(keypoint, "bone", keypoint.target.data, "bones")
                layout.row().prop(keypoint, "end", expand=True)


class PreviewPanel(SectionPanel):
    bl_idname = "CHARACTERGAN_PT_preview"
    bl_label = "Picture and Overlays"
    section = Section.PICTURE

    def draw_character(self, layout: UILayout, character: Character) -> None:
        layout.use_property_split = False
        for group in (
            ("fix", "share", "refine"),
            ("drag_to_pose", "show_skeleton", "show_warnings", "onion_skins", "onion_step"),
        ):
            column = layout.column(align=True)
            for name in group:
                column.prop(character.settings, name)


CLASSES = (PoseLibraryPanel, KeypointList, KeypointsPanel, PreviewPanel)
