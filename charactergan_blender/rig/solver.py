"""The values that put a character's empties and bones into poses, for many frames at once."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Object, PoseBone

from charactergan.core.plane import Floats
from charactergan.core.pose import Pose

from ..scene.characters import Character
from ..scene.space import FRONT, in_plane_space, to_places
from .bone_solver import BoneSolver
from .channels import Channel, Values, mirrored_channel
from .controls import Control, Role, bone_with, control_of, follows_bone, root_of, turnable_ends
from .transforms import Transform, affine, applied, inverse, normalized, rotations

SAME_SQUASH = 1e-4


def solve(character: Character, poses: Sequence[Pose], start: Values) -> Values:
    """A row for each pose, in each of the channels of `start`, changed no more than it takes."""
    solved = start | _Solver(character, poses, start).values()
    kept = {c: rows for c, rows in solved.items() if c in start or c.name == "squash"}
    return {channel: np.broadcast_to(rows, (len(poses), rows.shape[1])) for channel, rows in kept.items()}


class _Solver:
    def __init__(self, character: Character, poses: Sequence[Pose], start: Values) -> None:
        self._character, self._poses, self._start = character, poses, start
        self._root = root_of(character)
        self._ends = {control: index for index, control in turnable_ends(character).items()}
        self._matrices: dict[Object, Floats] = {character.plane: np.eye(4)[None]}
        self._armatures: dict[Object, BoneSolver] = {}
        self._transforms: dict[Object, Transform] = {}
        places = to_places(character.plane, np.array([pose.points for pose in poses]))
        keypoints = [character.settings.keypoints[label] for label in character.info.skeleton.keypoints]
        self._goals = {
            (control_of(keypoint), keypoint.end if follows_bone(keypoint) else ""): goal
            for keypoint, goal in zip(keypoints, places.swapaxes(0, 1), strict=True)
        }
        self._mirrored = np.array([pose.mirrored for pose in poses])  # but for a root that is scaled by -1
        if self._root:
            self._mirrored = self._mirrored ^ (start[Channel(self._root, "scale")].prod(axis=1) < 0)

    def values(self) -> Values:
        for control, _ in self._goals:
            self._bones(control.id_data) if isinstance(control, PoseBone) else self._matrix(control)
        if isinstance(self._root, Object):
            self._matrix(self._root)
        values: Values = {mirrored_channel(self._character): self._mirrored[:, None].astype(np.float64)}
        if self._root is None:
            values[Channel(self._character.looks_owner.charactergan, "squash")] = self._squashes()
        parts: list[BoneSolver | Transform] = [*self._armatures.values(), *self._transforms.values()]
        for solved in parts:
            values |= solved.values()
        return values

    def _squashes(self) -> Floats:
        return np.array([pose.squash for pose in self._poses], np.float64)

    def _squash(self, root: Transform, upright: int) -> None:
        """A root that is turned squashes along its own axes, so it stands up for another squash."""
        wanted, axes = self._squashes(), [0, upright]
        same = (abs(np.linalg.norm(root.linear, axis=2)[:, axes] - wanted) < SAME_SQUASH).all(axis=1)
        if not same.all():
            scale = np.ones((len(wanted), 3))
            scale[:, axes] = wanted
            root.scale = np.where(same[:, None], root.scale, np.copysign(scale, root.scale))
            root.rotation = np.where(same[:, None, None], root.rotation, np.eye(3))

    def _end(self, control: Control) -> tuple[Floats, Floats]:
        """Its clockwise turn in its own space, and its scale."""
        ends = [pose.end_at(self._ends[control]) for pose in self._poses]
        turns = np.radians([end.turn for end in ends]) * np.where(self._mirrored, -1, 1)
        return turns, np.array([end.scale for end in ends], np.float64)

    def _matrix(self, target: Object) -> Floats:
        """In the plane's space, once it and all that it hangs on are posed."""
        if target not in self._matrices:
            space, now = self._parent_space(target), in_plane_space(target, self._character.plane)
            delta, basis = np.array(target.delta_location), np.array([target.matrix_basis])
            if Channel(target, "location") in self._start:
                own = self._posed(target, space, delta)
                turnable = Channel(target, "scale") in self._start
                basis = affine(own.linear if turnable else basis[:, :3, :3], own.location + delta)
            self._matrices[target] = np.array([now]) if target.constraints else space @ basis
        return self._matrices[target]

    def _parent_space(self, target: Object) -> Floats:
        parent, plane = target.parent, self._character.plane
        if parent and target.parent_type == "OBJECT":
            return self._matrix(parent) @ np.array(target.matrix_parent_inverse)
        if parent and target.parent_type == "BONE" and (bone := parent.pose.bones.get(target.parent_bone)):
            bones = self._bones(parent)
            at_tail = affine(bones.matrix(bone)[:, :3, :3], bones.tail(bone))
            return self._matrix(parent) @ at_tail @ np.array(target.matrix_parent_inverse)
        return np.array([in_plane_space(target, plane) @ target.matrix_basis.inverted_safe()])

    def _posed(self, target: Object, space: Floats, delta: Floats) -> Transform:
        own = self._transforms[target] = Transform(target, self._start)
        if target == self._root:
            self._squash(own, upright=2)
        if (goal := self._goals.get((target, ""))) is not None:
            own.location = np.where(np.isnan(goal), own.location, applied(inverse(space), goal) - delta)
        if target in self._ends:
            turns, scale = self._end(target)
            own.rotation = rotations((0, 1, 0), turns)
            own.scale = np.column_stack([scale[:, 1], np.ones(len(scale)), scale[:, 0]])
            own.spin(1, turns)
        return own

    def _bones(self, armature: Object) -> BoneSolver:
        if armature in self._armatures:
            return self._armatures[armature]
        bones = self._armatures[armature] = BoneSolver(armature, self._start)
        goals = {end: goal for end, goal in self._goals.items() if end[1] and end[0].id_data == armature}
        space = self._matrix(armature)
        if isinstance(self._root, PoseBone) and self._root.id_data == armature:
            self._squash(bones.transform(self._root), upright=1)
            space = space @ bones.matrix(self._root) @ inverse(bones.matrix(bone_with(Role.BASE, armature)))
        if goals:
            inward, faced = inverse(space), self._start[mirrored_channel(self._character)][:, 0] > 0
            normal = normalized(applied(inward[:, :3, :3], np.array([FRONT])))
            bones.reach(
                {end: applied(inward, goal) for end, goal in goals.items()}, normal, faced ^ self._mirrored
            )
            for bone in (bone for bone, _ in goals if bone in self._ends):
                turns, scale = self._end(bone)
                bones.turn_end(bone, -turns, scale)
            bones.place_handles(self._mirrored)
        return bones
