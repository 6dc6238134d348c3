"""The values that put an armature's bones on their keypoints, for many frames at once."""

from collections.abc import Iterator, Mapping

import numpy as np
from bpy.types import Object, PoseBone

from charactergan.core.plane import Floats

from .channels import Values
from .controls import Role, ik_limbs, joined_child, role_of
from .transforms import Transform, affine, applied, best_turn, inverse, normalized, rotations

SAME_PLACE = 1e-5
Goals = Mapping[tuple[PoseBone, str], Floats]  # by bone and end, in the armature's space; NaN where hidden


class BoneSolver:
    """Bones turn within the plane, as an animator would turn them, so that in-betweens swing in arcs.

    Constraints are left out. Each IK handle goes where it gives the same pose.
    """

    def __init__(self, armature: Object, start: Values) -> None:
        self._armature, self._start = armature, start
        self._transforms: dict[PoseBone, Transform] = {}
        self._matrices: dict[PoseBone, Floats] = {}
        self._normal: Floats = np.array([[0.0, -1, 0]])

    def transform(self, bone: PoseBone) -> Transform:
        if bone not in self._transforms:
            self._transforms[bone] = Transform(bone, self._start)
        return self._transforms[bone]

    def matrix(self, bone: PoseBone) -> Floats:
        """In the armature's space, by the values so far."""
        if bone not in self._matrices:
            orientation, place = self._inherited(bone)
            own = self.transform(bone)
            self._matrices[bone] = affine(orientation @ own.linear, applied(place, own.location))
        return self._matrices[bone]

    def values(self) -> Values:
        return {c: value for own in self._transforms.values() for c, value in own.values().items()}

    def changed(self, bone: PoseBone) -> None:
        """Call this after setting its transform."""
        self._matrices.pop(bone, None)
        for below in bone.children_recursive:
            self._matrices.pop(below, None)

    def reach(self, goals: Goals, normal: Floats, turned_round: Floats) -> None:
        """`turned_round` says at which frames the character faces the other way than at the start."""
        self._normal, limbs = normal, ik_limbs(self._armature)
        chained = {bone for limb in limbs for bone in (limb.middle, limb.middle.parent)}
        carriers = (bone for bone in self._armature.pose.bones if role_of(bone) in (Role.TRUNK, Role.UPPER))
        bones = sorted({*(bone for bone, _ in goals), *carriers}, key=lambda b: len(b.parent_recursive))
        for bone in bones:
            if (bone, "HEAD") in goals and not bone.bone.use_connect:
                self._move(bone, goals[bone, "HEAD"])
            far, joined = list(_far_goals(bone, goals)), joined_child(bone)
            if (bone, "TAIL") in goals:
                self._aim(bone, goals[bone, "TAIL"])
            elif (joined, "HEAD") in goals and (len(far) == 1 or bone in chained):
                self._aim(bone, goals[joined, "HEAD"])
            elif far:
                self._fit(bone, {child: goals[child, "HEAD"] for child in far}, turned_round)

    def turn_end(self, bone: PoseBone, angle: Floats, scale: Floats) -> None:
        """Anticlockwise from where its parent points it at rest. `scale` is along it and across it."""
        above = self.matrix(bone.parent)
        rest = np.array(bone.bone.tail_local - bone.bone.head_local)
        at_rest = best_turn([(np.array([bone.parent.bone.matrix_local.col[1].xyz]), rest)], self._normal)
        turn = (at_rest + angle) * np.sign(np.linalg.det(above))
        self._turn_to(bone, applied(rotations(self._normal, turn), above[:, :3, 1]))
        own = self.transform(bone)
        own.scale = np.column_stack([scale[:, 1], scale[:, 0], np.ones(len(scale))])
        own.spin(2, angle)
        self.changed(bone)

    def place_handles(self, mirrored: Floats) -> None:
        for limb in ik_limbs(self._armature):
            handle, own = limb.handle, self.transform(limb.handle)
            if limb.is_leg and limb.end:
                own.scale = np.where(mirrored[:, None], (-1.0, 1, 1), 1)  # so that the heel stays behind
                self.changed(handle)
                foot, target = (self.matrix(bone)[:, :3, 1] for bone in (limb.end, limb.target))
                self._turn(handle, best_turn([(target, foot)], self._normal))
            elif role_of(handle) == Role.HANDLE:  # its turn and scale add to the hand's, which has them now
                own.rotation, own.scale = np.eye(3)[None], np.ones((1, 3))
                self.changed(handle)
            self._move(handle, self._head(handle) + self.tail(limb.middle) - self._head(limb.target))

    def tail(self, bone: PoseBone) -> Floats:
        return applied(self.matrix(bone), np.array([[0, bone.bone.length, 0]]))

    def _head(self, bone: PoseBone) -> Floats:
        return self.matrix(bone)[:, :3, 3]

    def _inherited(self, bone: PoseBone) -> tuple[Floats, Floats]:
        """The spaces of its rotation and of its location, as in Blender's `BKE_bone_parent_transform`."""
        data = bone.bone
        above: Floats = np.eye(4)[None]
        offset, rest = np.array(data.matrix_local), np.eye(4)
        if bone.parent:
            above, rest = self.matrix(bone.parent), np.array(data.parent.matrix_local)
            offset = np.linalg.inv(rest) @ offset
        linear: Floats = above[:, :3, :3]
        place: Floats = above @ offset
        if not data.use_inherit_rotation:
            linear = rest[:3, :3] * np.linalg.norm(linear, axis=1, keepdims=True)
        if data.inherit_scale.startswith("NONE"):
            along = normalized(linear[..., 1])
            out = normalized(linear[..., 2] - along * (along * linear[..., 2]).sum(-1, keepdims=True))
            across = np.cross(along, out) * np.where(np.linalg.det(linear) < 0, -1, 1)[:, None]
            linear = np.stack([across, along, out], axis=-1)
        if not data.use_local_location:
            place = affine(above[:, :3, :3], place[:, :3, 3])
        return linear @ offset[:3, :3], place

    def _move(self, bone: PoseBone, goal: Floats) -> None:
        own = self.transform(bone)
        own.location = np.where(
            np.isnan(goal), own.location, applied(inverse(self._inherited(bone)[1]), goal)
        )
        self.changed(bone)

    def _turn(self, bone: PoseBone, angle: Floats) -> None:
        space, own = self._inherited(bone)[0], self.transform(bone)
        axis = normalized(applied(inverse(space), self._normal))
        own.rotation = rotations(axis, angle * np.sign(np.linalg.det(space))) @ own.rotation
        self.changed(bone)

    def _turn_to(self, bone: PoseBone, direction: Floats) -> None:
        self._turn(bone, best_turn([(self.matrix(bone)[:, :3, 1], direction)], self._normal))

    def _aim(self, bone: PoseBone, goal: Floats) -> None:
        wanted = goal - self._head(bone)
        self._turn_to(bone, wanted)
        if all(child.bone.inherit_scale == "NONE" for child in bone.children):
            length = np.linalg.norm(wanted, axis=1)
            now = np.maximum(np.linalg.norm(self.tail(bone) - self._head(bone), axis=1), SAME_PLACE)
            own = self.transform(bone)
            own.scale = own.scale * (
                1 + np.outer(np.where(length > SAME_PLACE, length / now - 1, 0), (0, 1, 0))
            )
            self.changed(bone)

    def _fit(self, bone: PoseBone, far: Mapping[PoseBone, Floats], turned_round: Floats) -> None:
        """A fork turns as its branches do on the whole. Their locations make up the rest."""
        head, side = self._head(bone), np.where(turned_round[:, None], (-1, 1, 1), 1)
        pairs = [((self._head(child) - head) * side, goal - head) for child, goal in far.items()]
        self._turn(bone, best_turn(pairs, self._normal))


def _far_goals(bone: PoseBone, goals: Goals) -> Iterator[PoseBone]:
    for child in bone.children:
        if (child, "HEAD") in goals:
            yield child
        elif role_of(child) == Role.TRUNK:
            yield from _far_goals(child, goals)
