"""The Animate step of the sidebar."""

from typing import ClassVar

from bpy.props import EnumProperty
from bpy.types import Context, Operator, OperatorProperties, UILayout

from .. import engine
from ..preview import live, marks
from ..rig.clips import armature_of
from ..rig.controls import ik_limbs
from ..rig.reading import LooseKeypoints
from ..scene.characters import Character, all_characters, selected_character
from ..ui.sidebar import Section, Step, StepPanel, draw_choices, paragraph, redraw, shown
from ..ui.tasks import draw_task


class ShowSection(Operator):
    bl_idname = "charactergan.show_section"
    bl_label = "Show Section"
    bl_options: ClassVar = {"INTERNAL"}

    choice: EnumProperty(items=[(section.name, section.title, "") for section in Section])

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        return Section[properties.choice].description

    def execute(self, context: Context) -> set[str]:
        shown.section = Section[self.choice]
        redraw("UI")
        return {"FINISHED"}


class AnimatePanel(StepPanel):
    bl_idname = "CHARACTERGAN_PT_animate"
    bl_label = "Animate"
    step = Step.ANIMATE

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
            row = layout.row(align=True)
            row.operator("charactergan.key_pose", icon="KEY_HLT")
            row.operator("charactergan.turn_around", icon="MOD_MIRROR")
            draw_problem(layout, character)
            draw_choices(layout, ShowSection.bl_idname, Section, shown.section)
            if shown.section == Section.POSE:
                _draw_armature(layout, character)
                _draw_status(layout, character)


def _draw_armature(layout: UILayout, character: Character) -> None:
    armature = armature_of(character)
    if armature is None:
        layout.operator("charactergan.add_armature", icon="ARMATURE_DATA").plant_feet = True
        return
    column = layout.column(align=True)
    for limb in ik_limbs(armature):
        row = column.split(factor=0.48, align=True)
        row.label(text=limb.name, translate=False)
        row = row.row(align=True)
        for text, use_ik in (("FK", False), ("IK", True)):
            button = row.operator(
                "charactergan.switch_ik", text=text, depress=use_ik == (limb.rule.influence > 0)
            )
            button.use_ik, button.limb = use_ik, limb.name
        row.operator("charactergan.flip_bend", text="", icon="ARROW_LEFTRIGHT").limb = limb.name


def draw_problem(layout: UILayout, character: Character) -> None:
    view = live.view_of(character)
    if view.problem:
        box = layout.box()
        paragraph(box, view.problem, "ERROR")
        if isinstance(view.fault, LooseKeypoints):
            box.operator("charactergan.restore_keypoints")
        elif not view.fault:
            box.operator("charactergan.update_preview")


def _draw_status(layout: UILayout, character: Character) -> None:
    view = live.view_of(character)
    if view.problem:
        return
    # Always the same two rows, so that the panels below do not jump about during a drag or playback.
    frame = view.channel.frame
    corrected = bool(
        frame and view.pose and view.channel.final and marks.corrected_keypoints(view.pose, frame)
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
    if view.channel.step:
        return "Draft while it moves", "TIME"
    if not frame.whole:
        return "This pose tears it apart", "ERROR"
    if corrected:
        return "Red: moved to keep it whole", "INFO"
    if view.info and marks.tints(view.info) and marks.far_keypoints(frame):
        return "Orange: unlike any drawing", "INFO"
    return "Live preview", "CHECKMARK"


CLASSES = (ShowSection, AnimatePanel)
