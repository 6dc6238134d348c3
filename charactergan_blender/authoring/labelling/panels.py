"""The Label step of the sidebar."""

from typing import ClassVar

from bpy.types import Context, Menu, UILayout, UIList

from charactergan.character.label_warnings import skeleton_errors
from charactergan.character.templates import TEMPLATES

from ...ui.failures import saying_why_not
from ...ui.sidebar import Step, StepPanel, paragraph
from ...ui.tasks import USERS_ERRORS, draw_task
from ..desk import Desk, desk_of, desk_with_skeleton
from ..easel import easel
from .fields import KeypointRow, fields_of
from .proposing import can_propose

WARNINGS_SHOWN = 2


class SkeletonList(UIList):
    bl_idname = "CHARACTERGAN_UL_skeleton"

    def draw_item(
        self,
        context: Context,
        layout: UILayout,
        data: object,
        row: KeypointRow,
        icon: int,
        active_data: object,
        active_property: str,
    ) -> None:
        layout.prop(row, "name", text="", emboss=False)


class BonesMenu(Menu):
    bl_idname = "CHARACTERGAN_MT_bones"
    bl_label = "Add a Bone To"
    bl_options: ClassVar = {"SEARCH_ON_KEY_PRESS"}

    def draw(self, context: Context) -> None:
        desk = desk_of(context.scene)
        for index, name in enumerate(desk.skeleton.keypoints):
            if index not in (desk.keypoint, *desk.skeleton.neighbours(desk.keypoint)):
                self.layout.operator("charactergan.toggle_bone", text=name, translate=False).end = name


class SkeletonPanel(StepPanel):
    bl_idname = "CHARACTERGAN_PT_skeleton"
    bl_label = "Skeleton"
    step = Step.LABEL

    def draw(self, context: Context) -> None:
        layout = self.layout
        with saying_why_not(layout):
            desk = desk_of(context.scene)
            if not desk.skeleton.keypoints:
                if desk.problem:
                    paragraph(layout, desk.problem, "ERROR")
                draw_task(layout, "charactergan.propose", text="Propose")
                paragraph(layout, "Or choose the nearest. You can change it afterwards.")
                column = layout.column(align=True)
                for key, template in TEMPLATES.items():
                    column.operator("charactergan.use_template", text=template.title).template = key
                column.operator("charactergan.add_keypoint", text="From Scratch...")
                return
            for error in skeleton_errors(desk.skeleton):
                paragraph(layout, error, "ERROR")
            header, body = layout.panel("charactergan_keypoints", default_closed=True)
            header.label(text=f"Edit {len(desk.skeleton.keypoints)} Keypoints")
            if body:
                _draw_keypoints(body, desk)


def _draw_keypoints(layout: UILayout, desk: Desk) -> None:
    fields, skeleton = fields_of(desk), desk.skeleton
    layout.template_list(SkeletonList.bl_idname, "", fields, "keypoints", fields, "selected", rows=5)
    buttons = layout.row(align=True)
    buttons.operator("charactergan.add_keypoint", text="New...")
    buttons.operator("charactergan.remove_keypoint", text="Remove")
    _draw_undo(buttons, desk)
    if desk.problem:
        paragraph(layout, desk.problem, "ERROR")
    layout.prop(fields.keypoints[desk.keypoint], "layer")
    column = layout.column(align=True)
    for name in (skeleton.keypoints[k] for k in skeleton.neighbours(desk.keypoint)):
        row = column.row(align=True)
        row.label(text=f"Bone to {name}", translate=False)
        row.operator("charactergan.toggle_bone", text="", icon="X", emboss=False).end = name
    column.menu(BonesMenu.bl_idname)
    for state in filter(None, skeleton.states[desk.keypoint]):
        layout.operator("charactergan.rename_state", text=f"State: {state}", translate=False).state = state
    layout.operator_menu_enum("charactergan.use_template", "template", text="Another Template")


def _draw_undo(layout: UILayout, desk: Desk) -> None:
    for moments, icon in ((desk.past, "LOOP_BACK"), (desk.future, "LOOP_FORWARDS")):
        cell = layout.row(align=True)
        cell.enabled = bool(moments)
        cell.operator("charactergan.undo_labels", text="", icon=icon).redo = moments is desk.future


class LabelPanel(StepPanel):
    bl_idname = "CHARACTERGAN_PT_label"
    bl_label = "Label"
    step = Step.LABEL

    @classmethod
    def poll(cls, context: Context) -> bool:
        try:
            return super().poll(context) and bool(desk_with_skeleton(context.scene))
        except USERS_ERRORS:
            return False  # the Skeleton panel says why

    def draw(self, context: Context) -> None:
        layout = self.layout
        with saying_why_not(layout):
            desk = desk_with_skeleton(context.scene)
            finished, count = len(desk.finished), len(desk.labels.poses)
            layout.label(
                text=f"{finished} of {count} labelled", icon="CHECKMARK" if finished == count else "NONE"
            )
            if easel.is_open():
                _draw_drawing(layout, desk)
            else:
                layout.operator("charactergan.show_drawing", text="Label Drawings", icon="GREASEPENCIL")
            _draw_warnings(layout, desk)


def _draw_drawing(layout: UILayout, desk: Desk) -> None:
    fields, column = fields_of(desk), layout.column(align=True)
    row = column.row(align=True)
    row.scale_y = 1.3
    row.enabled = len(desk.labels.poses) > 1 or not desk.unplaced
    row.operator("charactergan.accept_drawing", text=_way_on(desk))
    row = column.row(align=True)
    if can_propose(desk):
        draw_task(row, "charactergan.propose", text="Propose")
    else:
        row.operator("charactergan.clear_drawing")
    _draw_undo(row, desk)
    column = layout.column(align=True)
    for each in easel.opened:
        icon = "CHECKBOX_HLT" if each.show_markers else "CHECKBOX_DEHLT"
        row = column.row()
        row.alignment = "LEFT"
        row.operator(easel.ToggleMarkers.bl_idname, icon=icon, emboss=False)
    column.prop(fields, "mirrored")
    if len(desk.labels.poses) > 1:
        column.prop(fields, "rest")

    column = layout.box().column(align=True)
    column.label(text=desk.skeleton.keypoints[desk.keypoint], translate=False, icon="RESTRICT_SELECT_OFF")
    looks = column.column(align=True)
    looks.enabled = not desk.pose.hidden[desk.keypoint]
    drawn = [state for state in desk.skeleton.states[desk.keypoint] if state]
    looks.prop(fields, "state", placeholder=" or ".join(["none", *drawn]))
    looks.prop(fields, "layer", text="Layer Here")
    column.operator("charactergan.hide_keypoint")
    column.operator("charactergan.swap_sides")
    if desk.problem:
        paragraph(layout, desk.problem, "ERROR")


def _way_on(desk: Desk) -> str:
    if desk.proposal:
        return "Accept"
    return "Done" if len(desk.labels.poses) in (1, len(desk.finished)) else "Next Drawing"


def _draw_warnings(layout: UILayout, desk: Desk) -> None:
    if orphans := desk.labels.orphans:
        paragraph(layout, f"These pictures are gone: {', '.join(orphans)}.", "ERROR")
        layout.operator("charactergan.forget_orphans")
    warnings = sorted(
        desk.doubts if easel.is_open() else desk.warnings, key=lambda w: w.drawing != desk.drawing
    )
    for warning in warnings[:WARNINGS_SHOWN]:
        column = layout.box().column()
        row = column.row(align=True)
        button = row.operator(
            "charactergan.show_drawing", text=warning.drawing, translate=False, icon="ERROR"
        )
        button.drawing, button.keypoint = warning.drawing, desk.skeleton.keypoints[warning.keypoints[0]]
        if not warning.is_missing:
            button = row.operator("charactergan.dismiss_warning")
            button.drawing, button.text = warning.drawing, warning.text
        paragraph(column, warning.text)
    if len(warnings) > WARNINGS_SHOWN:
        layout.label(text=f"and {len(warnings) - WARNINGS_SHOWN} more, marked ! on the drawings")


CLASSES = (SkeletonList, BonesMenu, SkeletonPanel, LabelPanel)
