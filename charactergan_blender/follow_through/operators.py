"""Choosing keypoints, and baking or removing their follow-through."""

import bpy
from bpy.props import EnumProperty
from bpy.types import Context

from ..animate.operators import CharacterOperator
from ..rig.follow_channels import channels_of
from ..rig.posing import unkeyed_edits_kept
from ..scene.characters import active_character, all_characters, selected_character
from ..scene.handlers import Handlers, add_handlers, remove_handlers
from ..scene.properties import state_items
from ..ui.tasks import ReportingOperator
from .baking import bake_follow_through, remove_follow_through
from .options import options_of
from .stamps import stamp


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
        with unkeyed_edits_kept(character := active_character(context)):
            stuck = bake_follow_through(character, context.scene)
        if stuck:
            self.report({"WARNING"}, f"A constraint or a joined bone holds back {', '.join(stuck)}")


class RemoveFollowThrough(CharacterOperator):
    """Go back to your own keyframes alone"""

    bl_idname = "charactergan.remove_follow_through"
    bl_label = "Remove Follow-Through"

    def act(self, context: Context) -> None:
        remove_follow_through(active_character(context))


def _stamp_older_files(*_: object) -> None:
    """Before 0.3 nothing said what follow-through was keyed for, so it counts as up to date when opened."""
    for scene in bpy.data.scenes:
        for character in all_characters(scene):
            if not options_of(character).keyed_for and channels_of(character):
                stamp(character, scene)


HANDLERS: Handlers = {"load_post": _stamp_older_files}


def register() -> None:
    add_handlers(HANDLERS)


def unregister() -> None:
    remove_handlers(HANDLERS)


CLASSES = (AddSpring, RemoveSpring, BakeFollowThrough, RemoveFollowThrough)
