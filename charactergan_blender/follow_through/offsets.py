"""What has to be added to each empty and bone, at one frame, for the keypoints to move by so much."""

from collections.abc import Iterator, Mapping

from bpy.types import Depsgraph, Object, PoseBone
from mathutils import Matrix, Vector

from ..rig.bone_solver import SAME_PLACE
from ..rig.controls import Role, follows_bone, role_of
from ..rig.follow_channels import FollowChannel
from ..rig.reading import squash_of
from ..scene.characters import Character
from ..scene.space import FRONT, in_plane_space

Ends = Mapping[tuple[str, str], Vector]  # each keypoint's shift in the armature's space, by bone and end


def offsets(
    character: Character, depsgraph: Depsgraph, shifts: Mapping[str, Vector]
) -> dict[FollowChannel, Vector]:
    """`shifts` has every keypoint's, in the plane's space. Channels with nothing to add are left out."""
    plane = character.plane.evaluated_get(depsgraph)
    armatures: dict[Object, dict[tuple[str, str], Vector]] = {}
    objects = {}
    for label, shift in shifts.items():
        keypoint = character.settings.keypoints[label]
        if follows_bone(keypoint):
            armatures.setdefault(keypoint.target, {})[keypoint.bone, keypoint.end] = shift
        else:
            objects[keypoint.target] = shift
    found = {}
    for target, shift in objects.items():
        seen = target.evaluated_get(depsgraph)
        parent_space = (in_plane_space(seen, plane) @ seen.matrix_basis.inverted_safe()).to_3x3()
        own = shift - _carried(target.parent, objects)
        found[FollowChannel(target, "delta_location")] = parent_space.inverted_safe() @ own
    for armature, ends in armatures.items():
        seen = armature.evaluated_get(depsgraph)
        inward = (in_plane_space(seen, plane) @ squash_of(seen)).to_3x3().inverted_safe()
        inner = {end: inward @ shift for end, shift in ends.items()}
        for bone, before, after in _changed_bones(seen, inner, (inward @ FRONT).normalized()):
            turn = after.to_quaternion() @ before.to_quaternion().inverted()
            found[FollowChannel(armature, "location", bone)] = after.translation - before.translation
            found[FollowChannel(armature, "rotation_euler", bone)] = Vector(turn.to_euler())
    rounded = {
        channel: Vector([v * (abs(v) > SAME_PLACE) for v in value]) for channel, value in found.items()
    }
    return {channel: value for channel, value in rounded.items() if value.length}


def _carried(parent: Object | None, shifts: Mapping[Object, Vector]) -> Vector:
    if parent is None:
        return Vector()
    return shifts[parent] if parent in shifts else _carried(parent.parent, shifts)


def _changed_bones(armature: Object, ends: Ends, normal: Vector) -> Iterator[tuple[str, Matrix, Matrix]]:
    """Each bone's transform in its own space, as keyed and as wanted."""
    posed = (bone for bone in armature.pose.bones if role_of(bone) != Role.SHOWN)
    bones = sorted(posed, key=lambda bone: len(bone.parent_recursive))
    keyed = {bone.name: bone.matrix.copy() for bone in bones}
    wanted = dict(keyed)
    for bone in bones:
        wanted[bone.name] = _placed(bone, _converted(bone, _local(bone, keyed), wanted), ends, normal)
    for bone in bones:  # with IK on, a limb goes where its handle is
        for rule in bone.constraints:
            if rule.type == "IK" and rule.target == armature and rule.subtarget in keyed:
                tip = wanted[bone.name] @ keyed[bone.name].inverted_safe() @ bone.tail
                wanted[rule.subtarget] = Matrix.Translation(tip - bone.tail) @ keyed[rule.subtarget]
    return ((bone.name, _local(bone, keyed), _local(bone, wanted)) for bone in bones)


def _placed(bone: PoseBone, carried: Matrix, ends: Ends, normal: Vector) -> Matrix:
    """`carried` is where its parent takes it. It turns to its far keypoint, unless it is a fork."""
    shift = ends.get((bone.name, "HEAD"))
    head = carried.translation if shift is None or bone.bone.use_connect else bone.head + shift
    joined = [child for child in bone.children if child.bone.use_connect or len(bone.children) == 1]
    far = [((bone.name, "TAIL"), bone.tail), *(((child.name, "HEAD"), child.head) for child in joined)]
    turned = carried.to_3x3()
    for end, place in [(end, place) for end, place in far if end in ends][:1]:
        now, goal = place - bone.head, place + ends[end] - head
        turn = Vector((now.dot(goal), now.cross(goal).dot(normal))).angle_signed((1, 0), 0)
        turned = Matrix.Rotation(turn, 3, normal) @ bone.matrix.to_3x3()
    return Matrix.Translation(head) @ turned.to_4x4()


def _local(bone: PoseBone, matrices: Mapping[str, Matrix]) -> Matrix:
    return _converted(bone, matrices[bone.name], matrices, invert=True)


def _converted(
    bone: PoseBone, matrix: Matrix, matrices: Mapping[str, Matrix], invert: bool = False
) -> Matrix:
    parent = bone.parent
    above = (
        {"parent_matrix": matrices[parent.name], "parent_matrix_local": parent.bone.matrix_local}
        if parent
        else {}
    )
    return bone.bone.convert_local_to_pose(matrix, bone.bone.matrix_local, invert=invert, **above)
