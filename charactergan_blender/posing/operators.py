"""Rigging and posing the active character."""

from typing import TypeVar

import bpy
import numpy as np
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, OperatorProperties

from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError
from server_bridge import calls

from .. import engine
from ..animate.operators import CharacterOperator
from ..follow_through.baking import follow_through_lifted
from ..rig.anatomy import anatomy_of
from ..rig.clips import required_armature
from ..rig.controls import control_of, ik_limbs
from ..rig.dragging import bent_the_other_way
from ..rig.follow_channels import own_motion
from ..rig.ik_switch import switch_ik
from ..rig.posing import apply_body, apply_pose, key_pose
from ..rig.reading import PoseReader, read_pose
from ..rig.switches import key_switches
from ..rig.takeover import add_armature
from ..scene.characters import Character, active_character, find_character
from ..ui.tasks import Steps, TaskOperator

Limb = TypeVar("Limb")


def pose_now(context: Context, character: Character) -> Pose:
    with own_motion(character):
        return read_pose(character, context.evaluated_depsgraph_get())


def middle(pose: Pose) -> float:
    return float(np.nanmean(pose.points[:, 0])) if not pose.hidden.all() else 0


def auto_key_frame(context: Context) -> int | None:
    return context.scene.frame_current if context.scene.tool_settings.use_keyframe_insert_auto else None


def _named(limbs: dict[str, Limb], name: str) -> Limb:
    if name not in limbs:
        raise CharacterGANError(f'No limb ends in "{name}", only in {", ".join(limbs) or "nothing"}')
    return limbs[name]


class AddArmature(CharacterOperator):
    """Drive the character with bones. They take over its pose and animation"""

    bl_idname = "charactergan.add_armature"
    bl_label = "Add Armature"

    plant_feet: BoolProperty(
        name="Plant Feet", description="Start with IK on the legs", options={"SKIP_SAVE"}
    )

    def act(self, context: Context) -> None:
        with follow_through_lifted(character := active_character(context), context.scene):
            add_armature(context, character, self.plant_feet)
        if self.options.is_invoke:
            bpy.ops.object.mode_set(mode="POSE")


class SwitchIk(CharacterOperator):
    """FK: turn each bone. IK: drag the hand or foot. Holds for this clip, or with Auto Keying from here on"""

    bl_idname = "charactergan.switch_ik"
    bl_label = "Switch FK and IK"

    use_ik: BoolProperty(name="IK", default=True)
    limb: StringProperty(
        name="Limb", description="The bone of its hand or foot; empty for all", options={"SKIP_SAVE"}
    )

    def act(self, context: Context) -> None:
        character = active_character(context)
        limbs = {limb.name: limb for limb in ik_limbs(required_armature(character))}
        chosen = [_named(limbs, self.limb)] if self.limb else list(limbs.values())
        switch_ik(character, context.scene, chosen, self.use_ik)


class FlipBend(CharacterOperator):
    """Bend the knee or elbow the other way"""

    bl_idname = "charactergan.flip_bend"
    bl_label = "Flip Bend"

    limb: StringProperty(name="Limb", description="The bone or empty of its hand or foot")

    def act(self, context: Context) -> None:
        character = active_character(context)
        anatomy, labels = anatomy_of(character.info), character.info.skeleton.keypoints
        with own_motion(character):
            pose = PoseReader(character).read_body(context.evaluated_depsgraph_get())
            limbs = {
                control_of(character.settings.keypoints[labels[limb.end]]).name: limb
                for limb in anatomy.limbs
            }
            apply_body(character, bent_the_other_way(anatomy, pose, _named(limbs, self.limb)))
        if (frame := auto_key_frame(context)) is not None:
            key_pose(character, frame)


class UseDrawing(CharacterOperator):
    bl_idname = "charactergan.use_drawing"
    bl_label = "Use Drawing's Pose"

    drawing: StringProperty(name="Drawing")
    keep_place: BoolProperty(name="Keep Place", description="Stay where it is, facing as it does now")

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        return f"Take the pose of {properties.drawing}"  # its button may be too narrow for the name

    def act(self, context: Context) -> None:
        character = active_character(context)
        poses = character.info.poses
        if self.drawing not in poses:
            raise CharacterGANError(f'There is no drawing "{self.drawing}", only {", ".join(poses)}')
        pose = poses[self.drawing]
        if self.keep_place:
            now = pose_now(context, character)
            pose = pose if pose.mirrored == now.mirrored else pose.flipped(0)
            pose = pose.with_points(pose.points + np.array([middle(now) - middle(pose), 0]))
        apply_pose(character, pose, auto_key_frame(context))


class TurnAround(CharacterOperator):
    """Mirror the pose and the art, so that the character faces the other way"""

    bl_idname = "charactergan.turn_around"
    bl_label = "Turn Around"

    def act(self, context: Context) -> None:
        character = active_character(context)
        pose = pose_now(context, character)
        apply_pose(character, pose.flipped(middle(pose)), auto_key_frame(context))


class KeyPose(CharacterOperator):
    """Keyframe every keypoint at the current frame, with any state, layer or switch that has changed"""

    bl_idname = "charactergan.key_pose"
    bl_label = "Key Pose"

    def act(self, context: Context) -> None:
        character = active_character(context)
        pose_now(context, character)  # says what the rig lacks
        key_pose(character, context.scene.frame_current)
        key_switches(character, context.scene.frame_current)


class AcceptCorrection(TaskOperator):
    """Move the keypoints to where they were pulled to keep the character whole. No keyframe is changed"""

    bl_idname = "charactergan.accept_correction"
    bl_label = "Accept Correction"

    def steps(self, context: Context) -> Steps:
        character = active_character(context)
        uid, pose = character.uid, pose_now(context, character)
        frame = yield from engine.run(
            "Drawing", calls.Render(character.model, pose, character.render_settings)
        )
        apply_pose(find_character(uid), frame.pose)


CLASSES = (AddArmature, SwitchIk, FlipBend, UseDrawing, TurnAround, KeyPose, AcceptCorrection)
