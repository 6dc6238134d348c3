"""A bone per keypoint, with its head on that keypoint, so that `Elbow` swings the forearm."""

import bpy
from bpy.types import Constraint, Context, Object
from mathutils import Vector

from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError

from ..scene.characters import Character
from ..scene.selection import select_only
from ..scene.space import FRONT, PIXELS_PER_UNIT, to_local
from .empties import layer_colours
from .keyframes import keyed_frames
from .posing import apply_pose
from .reading import follows_bone, is_attached, read_pose
from .sampling import sample_poses
from .switches import hand_over_switches

STUB = 0.04  # the length of a bone that leads to no keypoint, as a share of the canvas's height
IK_COLLECTION = "IK"


def add_armature(context: Context, character: Character) -> None:
    """The bones take over the pose and its keyframes. The empties are kept, out of sight."""
    keypoints = character.settings.keypoints
    if any(is_attached(keypoint) and follows_bone(keypoint) for keypoint in keypoints):
        raise CharacterGANError(f"{character.name} already has an armature")
    now, frames = read_pose(character, context.evaluated_depsgraph_get()), keyed_frames(character)
    keyed = sample_poses(character, context.scene, frames)

    armature, bones = _build(context, character)
    for label, bone in zip(character.info.skeleton.keypoints, bones, strict=True):
        keypoint = keypoints[label]
        keypoint.target, keypoint.bone, keypoint.end = armature, bone, "HEAD"
        if keypoint.empty:
            keypoint.empty.hide_viewport = True
    character.settings.armature = armature
    hand_over_switches(character)
    character.learn_looks()
    for frame, pose in zip(frames, keyed, strict=True):
        apply_pose(character, pose, key_at=frame)
    apply_pose(character, now)


def ik_rules(armature: Object) -> list[Constraint]:
    return [rule for bone in armature.pose.bones for rule in bone.constraints if rule.type == "IK"]


def switch_ik(context: Context, character: Character, armature: Object, use_ik: bool) -> None:
    """The pose stays as it is."""
    pose = read_pose(character, context.evaluated_depsgraph_get())
    for rule in ik_rules(armature):
        rule.influence = use_ik
    if handles := armature.data.collections.get(IK_COLLECTION):
        handles.is_visible = use_ik
    apply_pose(character, pose)


def _build(context: Context, character: Character) -> tuple[Object, list[str]]:
    info, name = character.info, f"{character.name} Armature"
    armature = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    armature.parent, armature.show_in_front, armature.data.display_type = character.plane, True, "STICK"
    character.plane.users_collection[0].objects.link(armature)
    joints = [to_local(character.plane, point) for point in info.rest.points]
    stub, children = STUB * info.canvas.height / PIXELS_PER_UNIT, _children(info.skeleton)

    select_only(context, armature)
    bpy.ops.object.mode_set(mode="EDIT")
    made = [armature.data.edit_bones.new(label) for label in info.skeleton.keypoints]
    for keypoint, parent in info.skeleton.parents().items():
        bone, joint = made[keypoint], joints[keypoint]
        bone.parent, bone.inherit_scale = None if parent is None else made[parent], "NONE"
        onward = Vector((0, 0, 1)) if parent is None else made[parent].vector.normalized()
        apart = (joints[child] for child in children[keypoint] if (joints[child] - joint).length > stub / 100)
        bone.head, bone.tail = joint, next(apart, joint + stub * onward)
    limbs = []
    for middle, end in _limbs(children):
        handle = armature.data.edit_bones.new(f"IK {made[end].name}")
        handle.head, handle.tail = joints[end], joints[end] + Vector((stub, 0, 0))
        limbs.append(
            (made[middle].name, handle.name, character.settings.keypoints[info.skeleton.keypoints[end]].empty)
        )
    for bone in armature.data.edit_bones:
        bone.align_roll(FRONT)
    bones = [bone.name for bone in made]  # Blender shortens long names
    bpy.ops.object.mode_set(mode="OBJECT")

    _keep_flat(armature)
    _group_by_layer(armature, bones, info.skeleton.layers)
    _add_ik(armature, limbs)
    return armature, bones


def _children(skeleton: Skeleton) -> dict[int, list[int]]:
    parents = skeleton.parents()
    return {keypoint: [child for child in parents if parents[child] == keypoint] for keypoint in parents}


def _limbs(children: dict[int, list[int]]) -> list[tuple[int, int]]:
    """The elbow and hand, so to speak, of every chain of three keypoints that starts at a fork."""
    forks = [keypoint for keypoint in children if len(children[keypoint]) > 1]
    shoulders = [child for fork in forks for child in children[fork] if len(children[child]) == 1]
    elbows = [children[shoulder][0] for shoulder in shoulders]
    return [(elbow, children[elbow][0]) for elbow in elbows if len(children[elbow]) == 1]


def _keep_flat(armature: Object) -> None:
    for bone in armature.pose.bones:
        bone.rotation_mode = "XYZ"
        bone.lock_location, bone.lock_rotation = (False, False, True), (True, True, False)
        bone.lock_ik_x = bone.lock_ik_y = True


def _group_by_layer(armature: Object, bones: list[str], layers: tuple[int, ...]) -> None:
    collections = {layer: armature.data.collections.new(f"Layer {layer}") for layer in sorted(set(layers))}
    for name, layer in zip(bones, layers, strict=True):
        collections[layer].assign(armature.data.bones[name])
        armature.data.bones[name].color.palette = layer_colours(layer)[1]


def _add_ik(armature: Object, limbs: list[tuple[str, str, Object]]) -> None:
    handles = armature.data.collections.new(IK_COLLECTION)
    handles.is_visible = False
    for bone, handle, shape in limbs:
        handles.assign(armature.data.bones[handle])
        armature.data.bones[handle].color.palette = "THEME01"
        ring = armature.pose.bones[handle]
        ring.custom_shape, ring.use_custom_shape_bone_size, ring.custom_shape_scale_xyz = (
            shape,
            False,
            (2.5, 2.5, 2.5),
        )
        rule = armature.pose.bones[bone].constraints.new("IK")
        rule.target, rule.subtarget = armature, handle
        rule.chain_count, rule.use_stretch, rule.influence = 2, False, 0
