"""The Motion Capture part of the Animate step."""

from bpy.types import Context, UILayout, UIList

from ..animate.subpanels import SectionPanel
from ..scene.characters import Character
from ..ui.sidebar import Section, paragraph
from ..ui.tasks import draw_task
from .options import CaptureOptions, Match, options_of

FIELDS = {"FILE": "filepath", "ARMATURE": "armature", "TRACKS": "clip", "MESH": "mesh"}


class JointList(UIList):
    bl_idname = "CHARACTERGAN_UL_joints"

    def draw_item(
        self,
        context: Context,
        layout: UILayout,
        options: CaptureOptions,
        match: Match,
        icon: int,
        owner: object,
        index_name: str,
    ) -> None:
        row = layout.split(factor=0.42)
        row.label(text=match.name, translate=False)
        row.prop_search(match, "joint", options, "joints", text="", icon="BONE_DATA")


class CapturePanel(SectionPanel):
    bl_idname = "CHARACTERGAN_PT_capture"
    bl_label = "Motion Capture"
    section = Section.CAPTURE

    def draw_character(self, layout: UILayout, character: Character) -> None:
        options = options_of(character)
        layout.use_property_split = False
        layout.row().prop(options, "source", expand=True)
        layout.prop(options, FIELDS[options.source], text="")
        if not getattr(options, FIELDS[options.source]):
            return
        layout.template_list(JointList.bl_idname, "", options, "table", options, "table_index")
        layout.operator("charactergan.match_joints", icon="FILE_REFRESH")
        column, tracked = layout.column(align=True), options.source == "TRACKS"
        for name in ("root_motion", "replace") if tracked else ("root_motion", "loop", "replace"):
            column.prop(options, name)
        if tracked:
            paragraph(layout, "First pose the character as the video begins.", "INFO")
        else:
            layout.prop(options, "facing", text="Facing")
            layout.prop(options, "up")
        draw_task(layout, "charactergan.keyframe_motion", icon="KEY_HLT")


CLASSES = (JointList, CapturePanel)
