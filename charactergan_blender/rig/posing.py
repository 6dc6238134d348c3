"""Putting a character's empties or bones into a pose."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import bpy
from bpy.types import Object, PoseBone
from mathutils import Matrix, Vector

from charactergan.core.pose import Pose

from ..scene.characters import Character
from ..scene.handlers import unwatched
from ..scene.space import FRONT, in_plane_space, is_plain_child, to_local
from .follow_channels import own_motion
from .keyframes import key_pose, look_values
from .reading import PoseReader, follows_bone

SAME_PLACE = 1e-5
Goals = Mapping[tuple[str, str], Vector]  # by bone and end, in the armature's space


def apply_pose(character: Character, pose: Pose, key_at: float | None = None) -> None:
    """Hidden keypoints stay where they are. Nothing is keyframed unless `key_at` is given."""
    PoseReader(character)  # says what the rig lacks
    plane, labels = character.plane, character.info.skeleton.keypoints
    with unwatched(), own_motion(character):
        bpy.context.view_layer.update()
        armatures: dict[Object, dict[tuple[str, str], Vector]] = {}
        objects = {}
        for label, point, hidden in zip(labels, pose.points, pose.hidden, strict=True):
            keypoint = character.settings.keypoints[label]
            if not hidden and follows_bone(keypoint):
                goal = in_plane_space(keypoint.target, plane).inverted_safe() @ to_local(plane, point)
                armatures.setdefault(keypoint.target, {})[keypoint.bone, keypoint.end] = goal
            elif not hidden:
                objects[keypoint.target] = to_local(plane, point)
        for armature, goals in armatures.items():
            _pose_armature(armature, goals, in_plane_space(armature, plane).to_3x3().inverted_safe() @ FRONT)
        for target in sorted(objects, key=_ancestors):
            _move_object(target, plane, objects[target])
        for holder, name, value in look_values(character, pose):
            if getattr(holder, name) != value:
                setattr(holder, name, value)
        if key_at is not None:
            key_pose(character, key_at)


def _ancestors(target: Object) -> int:
    return 1 + _ancestors(target.parent) if target.parent else 0


def _move_object(target: Object, plane: Object, goal: Vector) -> None:
    if is_plain_child(target, plane):
        target.location = target.matrix_parent_inverse.inverted_safe() @ goal - target.delta_location
        return
    bpy.context.view_layer.update()
    parent_space = in_plane_space(target, plane) @ target.matrix_basis.inverted_safe()
    target.location = parent_space.inverted_safe() @ goal - target.delta_location


def _pose_armature(armature: Object, goals: Goals, normal: Vector) -> None:
    with _without_ik(armature):
        for bone in sorted(armature.pose.bones, key=lambda bone: len(bone.parent_recursive)):
            head, tail = goals.get((bone.name, "HEAD")), _tail_goal(bone, goals)
            if head is not None or tail is not None:
                bpy.context.view_layer.update()
                _place_bone(bone, head, tail, normal)


def _tail_goal(bone: PoseBone, goals: Goals) -> Vector | None:
    joined = (c for c in bone.children if (c.bone.head_local - bone.bone.tail_local).length < SAME_PLACE)
    ends = [(bone.name, "TAIL"), *((child.name, "HEAD") for child in joined)]
    return next((goals[end] for end in ends if end in goals), None)


def _place_bone(bone: PoseBone, head: Vector | None, tail: Vector | None, normal: Vector) -> None:
    """Turn it within the plane, as an animator would, so that in-betweens swing in arcs."""
    head = bone.head.copy() if head is None or bone.bone.use_connect else head
    matrix, euler = bone.matrix.to_3x3(), bone.rotation_euler.copy()
    if tail is not None and (tail - head).length > SAME_PLACE and bone.length > SAME_PLACE:
        now, wanted = bone.vector, tail - head
        turn = Vector((now.dot(wanted), now.cross(wanted).dot(normal.normalized())))
        matrix = Matrix.Rotation(turn.angle_signed((1, 0), 0), 3, normal) @ matrix
        if all(child.bone.inherit_scale == "NONE" for child in bone.children):
            matrix @= Matrix.Diagonal((1, wanted.length / now.length, 1))
    bone.matrix = Matrix.Translation(head) @ matrix.to_4x4()
    bone.rotation_euler.make_compatible(euler)


@contextmanager
def _without_ik(armature: Object) -> Iterator[None]:
    """Afterwards each IK target sits on the end of its limb, so that the pose is the same with IK on."""
    rules = [(bone, rule) for bone in armature.pose.bones for rule in bone.constraints if rule.type == "IK"]
    rules = [(bone, rule) for bone, rule in rules if rule.enabled]
    for _, rule in rules:
        rule.enabled = False
    try:
        yield
        bpy.context.view_layer.update()
        for bone, rule in rules:
            if rule.target == armature and (handle := armature.pose.bones.get(rule.subtarget)):
                handle.matrix = Matrix.Translation(bone.tail - handle.head) @ handle.matrix
    finally:
        for _, rule in rules:
            rule.enabled = True
