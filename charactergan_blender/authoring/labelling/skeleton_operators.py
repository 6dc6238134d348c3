"""Choosing a template, and editing keypoints, bones and states."""

from bpy.props import EnumProperty, StringProperty
from bpy.types import Context, Event

from charactergan.character.templates import TEMPLATES

from ..desk import Desk, desk_of
from ..easel import easel
from . import skeleton_edits
from .editing import ONCE, DeskOperator, keypoint_called
from .proposing import propose_if_possible


class SkeletonOperator(DeskOperator):
    """A proposal is for one skeleton, so it is made again for the changed one."""

    def act(self, context: Context) -> None:
        desk = self.find_desk(context.scene)
        was_proposed = desk.proposal is not None
        super().act(context)
        if was_proposed:
            propose_if_possible(desk)


class UseTemplate(SkeletonOperator):
    """Start from this skeleton. You can add, remove and rename its keypoints afterwards"""

    bl_idname = "charactergan.use_template"
    bl_label = "Use Template"
    find_desk = staticmethod(desk_of)

    template: EnumProperty(name="Template", items=[(key, t.title, "") for key, t in TEMPLATES.items()])

    def invoke(self, context: Context, event: Event) -> set[str]:
        if not desk_of(context.scene).labels.labelled:
            return self.execute(context)
        message = "Points that you have placed are kept only where the template has the same name."
        return context.window_manager.invoke_confirm(self, event, message=message, confirm_text="Replace")

    def edit(self, desk: Desk) -> None:
        desk.change(desk.labels.with_skeleton(TEMPLATES[self.template].skeleton))
        desk.keypoint = min(desk.unplaced, default=0)
        easel.show()


class AddKeypoint(SkeletonOperator):
    """Add a keypoint, joined to the selected one"""

    bl_idname = "charactergan.add_keypoint"
    bl_label = "Add Keypoint"
    bl_property = "name"
    find_desk = staticmethod(desk_of)

    name: StringProperty(name="Name", options=ONCE)

    def invoke(self, context: Context, event: Event) -> set[str]:
        return context.window_manager.invoke_props_dialog(self)

    def edit(self, desk: Desk) -> None:
        desk.change(skeleton_edits.with_keypoint(desk.labels, self.name, desk.keypoint))
        desk.keypoint = min(desk.keypoint + 1, len(desk.skeleton.keypoints) - 1)


class RemoveKeypoint(SkeletonOperator):
    """Take the selected keypoint out of the skeleton and of every drawing"""

    bl_idname = "charactergan.remove_keypoint"
    bl_label = "Remove Keypoint"

    keypoint: StringProperty(name="Keypoint", options=ONCE)

    def edit(self, desk: Desk) -> None:
        desk.change(skeleton_edits.without_keypoint(desk.labels, keypoint_called(desk, self.keypoint)))


class ToggleBone(SkeletonOperator):
    """Join the selected keypoint to this one by a bone, or remove that bone"""

    bl_idname = "charactergan.toggle_bone"
    bl_label = "Add or Remove Bone"

    start: StringProperty(name="From", options=ONCE)
    end: StringProperty(name="To", options=ONCE)

    def edit(self, desk: Desk) -> None:
        ends = (keypoint_called(desk, name) for name in (self.start, self.end))
        desk.change(skeleton_edits.with_bone_toggled(desk.labels, *ends))


class RenameState(DeskOperator):
    """Rename this state in every drawing. With no name, it becomes the default state"""

    bl_idname = "charactergan.rename_state"
    bl_label = "Rename State"
    bl_property = "name"

    state: StringProperty(options={"HIDDEN", *ONCE})
    name: StringProperty(name="Name", options=ONCE)

    def invoke(self, context: Context, event: Event) -> set[str]:
        self.name = self.state
        return context.window_manager.invoke_props_dialog(self)

    def edit(self, desk: Desk) -> None:
        desk.change(skeleton_edits.with_state_renamed(desk.labels, desk.keypoint, self.state, self.name))


CLASSES = (UseTemplate, AddKeypoint, RemoveKeypoint, ToggleBone, RenameState)
