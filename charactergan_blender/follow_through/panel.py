"""The Follow-Through part of the Animate step."""

import bpy
from bpy.types import Context, UILayout, UIList

from ..animate.subpanels import SectionPanel
from ..rig.follow_channels import channels_of
from ..scene.characters import Character
from ..scene.handlers import playing
from ..ui.sidebar import Section, paragraph
from .options import KeypointSpring, options_of
from .stamps import is_out_of_date


class SpringList(UIList):
    bl_idname = "CHARACTERGAN_UL_springs"

    def draw_item(
        self,
        context: Context,
        layout: UILayout,
        data: object,
        spring: KeypointSpring,
        icon: int,
        owner: object,
        index_name: str,
    ) -> None:
        layout.label(text=spring.name, translate=False, icon="FORCE_HARMONIC")


class FollowThroughPanel(SectionPanel):
    bl_idname = "CHARACTERGAN_PT_follow_through"
    bl_label = "Follow-Through"
    section = Section.FOLLOW_THROUGH

    def draw_character(self, layout: UILayout, character: Character) -> None:
        options, baked = options_of(character), bool(channels_of(character))
        layout.use_property_split = False
        row = layout.row()
        row.template_list(SpringList.bl_idname, "", options, "springs", options, "spring_index", rows=3)
        buttons = row.column(align=True)
        buttons.operator_menu_enum("charactergan.add_spring", "keypoint", text="", icon="ADD")
        buttons.operator("charactergan.remove_spring", text="", icon="REMOVE")
        for spring in options.springs[options.spring_index :][:1]:
            column = layout.column(align=True)
            for name in ("lag", "bounce", "limit"):
                column.prop(spring, name)
        if not playing() and is_out_of_date(character, bpy.context.scene):
            paragraph(layout, "The swing is out of date.", "ERROR")
        row = layout.row(align=True)
        if options.springs:
            row.operator(
                "charactergan.bake_follow_through",
                text="Key Again" if baked else "Keyframe Swing",
                icon="KEY_HLT",
            )
        else:
            paragraph(layout, "Add the keypoints of a tail, an ear or a scarf.")
        if baked:
            row.operator("charactergan.remove_follow_through", text="Remove")


CLASSES = (SpringList, FollowThroughPanel)
