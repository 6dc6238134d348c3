"""Choosing keypoints, and baking or removing their follow-through."""

import bpy
from bpy.props import EnumProperty
from bpy.types import Context

from ..animate.operators import CharacterOperator
from ..scene.characters import active_character, selected_character
from ..scene.properties import state_items
from ..ui.tasks import ReportingOperator
from .baking import bake_follow_through, remove_follow_through
from .options import options_of


def keypoint_items(operator: object, context: Context | None) -> list[tuple[str, str, str]]:
    character = selected_character(context or bpy.context)
    return state_items("\n".join(character.settings.keypoints.keys())) if character else []


class AddSpring(ReportingOperator):
    """Let a keypoint trail behind its neighbour. For a tail, choose each of its keypoints"""

    bl_idname = "charactergan.add_spring"
    bl_label = "Add Keypoint"

    keypoint: EnumProperty(name="Keypoint", items=keypoint_items)

    def act(self, context: Context) -> None:
        options = options_of(active_character(context))
        if self.keypoint not in options.springs:
            options.springs.add().name = self.keypoint
        options.spring_index = options.springs.find(self.keypoint)


class RemoveSpring(ReportingOperator):
    """Take the keypoint off the list. Its follow-through goes when you press Key Again"""

    bl_idname = "charactergan.remove_spring"
    bl_label = "Remove Keypoint"

    def act(self, context: Context) -> None:
        options = options_of(active_character(context))
        options.springs.remove(options.spring_index)
        options.spring_index = max(options.spring_index - 1, 0)


class BakeFollowThrough(CharacterOperator):
    """Keyframe the springs in every clip, in place of their earlier keyframes. Yours stay as they are"""

    bl_idname = "charactergan.bake_follow_through"
    bl_label = "Keyframe Follow-Through"

    def act(self, context: Context) -> None:
        if stuck := bake_follow_through(active_character(context), context.scene):
            self.report({"WARNING"}, f"A constraint or a joined bone holds back {', '.join(stuck)}")


class RemoveFollowThrough(CharacterOperator):
    """Go back to your own keyframes alone"""

    bl_idname = "charactergan.remove_follow_through"
    bl_label = "Remove Follow-Through"

    def act(self, context: Context) -> None:
        remove_follow_through(active_character(context))


CLASSES = (AddSpring, RemoveSpring, BakeFollowThrough, RemoveFollowThrough)
