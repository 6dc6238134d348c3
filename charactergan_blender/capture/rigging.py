"""An ordinary armature, vertex groups and action, from what the pose transfer gives."""

from collections.abc import Sequence

import bpy
import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix

from charactergan.core.plane import Floats
from charactergan.errors import CharacterGANError
from charactergan.motion.transfer.anatomy import BONES, PARENTS
from charactergan.motion.transfer.rigged import Rigged, applied

from ..rig.keyframes import assign_action, curves_on
from ..scene.selection import select_only
from .meshes import armature_on

MARK = "charactergan_transfer"  # a custom property of the armatures that we made
WEIGHT_STEPS = 500


def earlier_rig(meshes: Sequence[Object]) -> Object | None:
    """Ours, which takes more actions. Anything else that rigging would overwrite is refused."""
    for mesh in meshes:
        armature = armature_on(mesh)
        if armature and MARK in armature:
            for bone in set(BONES) - set(armature.pose.bones.keys()):
                raise CharacterGANError(f'{armature.name} no longer has the bone "{bone}"')
            if armature.animation_data and armature.animation_data.use_tweak_mode:
                raise CharacterGANError(
                    f"{armature.name} is in the NLA editor's tweak mode. Leave that first"
                )
            return armature
        if armature:
            raise CharacterGANError(f"{mesh.name} already has the armature {armature.name}")
        if mesh.library or mesh.data.library or mesh.override_library:
            raise CharacterGANError(f"{mesh.name} is linked from another file. Make it local first")
        for name in set(BONES) & set(mesh.vertex_groups.keys()):
            raise CharacterGANError(f'{mesh.name} already has a vertex group "{name}". Rename or remove it')
    return None


def add_rig(
    context: Context, chosen: Object, meshes: Sequence[Object], place: Matrix, rigged: Rigged
) -> Object:
    name = f"{chosen.name} Armature"
    armature = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    armature[MARK], armature.show_in_front = 1, True
    (chosen.users_collection[0] if chosen.visible_get() else context.scene.collection).objects.link(armature)
    armature.parent, armature.matrix_world = chosen.parent, place
    select_only(context, armature)
    bpy.ops.object.mode_set(mode="EDIT")
    shortest = 0.02 * np.ptp(rigged.heads, axis=0).max()
    bones = [armature.data.edit_bones.new(bone) for bone in BONES]
    for bone, parent, head, tail in zip(bones, PARENTS, rigged.heads, rigged.tails, strict=True):
        bone.head, bone.parent = head, None if bone == bones[0] else bones[parent]
        bone.tail = tail if np.linalg.norm(tail - head) > shortest else head + np.array([0, 0, shortest])
    bpy.ops.object.mode_set(mode="OBJECT")

    # Its own location and keyframes keep their meaning.
    inverse = chosen.matrix_world @ chosen.matrix_basis.inverted_safe()
    chosen.parent, chosen.parent_type = armature, "OBJECT"
    chosen.matrix_parent_inverse = place.inverted() @ inverse
    ends = np.cumsum([len(mesh.data.vertices) for mesh in meshes])
    for mesh, weights in zip(meshes, np.split(rigged.weights, ends[:-1]), strict=True):
        _weigh(mesh, weights)
        mesh.modifiers.new("Armature", "ARMATURE").object = armature
    return armature


def add_action(armature: Object, name: str, frames: range, transforms: Floats) -> None:
    """Each bone's rotation, and the hips' location, at every frame. The action before it is kept."""
    animation = armature.animation_data or armature.animation_data_create()
    if animation.action:
        animation.action.use_fake_user = True
    assign_action(armature, bpy.data.actions.new(name))
    channels = {}
    for index, bone in enumerate(armature.pose.bones[name] for name in BONES):
        axes, head = np.array(bone.bone.matrix_local.to_3x3()), np.array([bone.bone.head_local])
        turns = transforms[:, index, :, :3]
        if index:
            turns = transforms[:, PARENTS[index], :, :3].transpose(0, 2, 1) @ turns
        else:
            channels[bone, "location"] = (applied(transforms[:, 0], head) - head) @ axes
        bone.rotation_mode = "QUATERNION"
        channels[bone, "rotation_quaternion"] = _quaternions(axes.T @ turns @ axes)
    for bone, channel in channels:
        bone.keyframe_insert(channel, frame=frames[0], group=bone.name)
    values = {bone.path_from_id(channel): keys for (bone, channel), keys in channels.items()}
    for curve in curves_on(armature):
        curve.keyframe_points.add(len(frames) - 1)
        keys = np.stack([frames, values[curve.data_path][:, curve.array_index]], -1)
        curve.keyframe_points.foreach_set("co", keys.astype(np.float32).ravel())
        curve.update()
    armature.update_tag(refresh={"TIME"})


def _weigh(mesh: Object, weights: Floats) -> None:
    if mesh.data.users > 1:  # the weights are kept in the data, which a left and a right boot may share
        mesh.data = mesh.data.copy()
    for bone, steps in zip(BONES, np.rint(weights.T * WEIGHT_STEPS).astype(int), strict=True):
        group, held = mesh.vertex_groups.new(name=bone), np.flatnonzero(steps)
        for step in np.unique(steps[held]):
            group.add(held[steps[held] == step].tolist(), step / WEIGHT_STEPS, "REPLACE")


def _quaternions(rotations: Floats) -> Floats:
    """Each of the same sign as the one before, so that no bone spins between two frames."""
    quaternions = np.array([Matrix(rotation).to_quaternion() for rotation in rotations])
    flips = np.where((quaternions[1:] * quaternions[:-1]).sum(1) < 0, -1, 1)
    quaternions[1:] *= flips.cumprod()[:, None]
    return quaternions
