"""The puppet's handles as a hierarchy of bones, with weights for linear blend skinning.

Linear blending pinches a bent joint, which the puppet's dual quaternions do not. So each joint has a helper
bone, which takes the middle weight of a quadratic Bezier curve and lets the joint keep its width.
"""

from collections.abc import Iterable

import numpy as np

from charactergan.core.plane import Complex, Floats, unit
from charactergan.core.pose import Pose
from charactergan.puppet.puppet import Mesh, Puppet
from charactergan.rigs.rig import INFLUENCES, ROOT, Bone

TRUNK = 0


class Armature:
    """In the drawings' coordinates."""

    def __init__(self, puppet: Puppet, pivot: complex, poses: Iterable[Pose]) -> None:
        self.puppet = puppet
        self.bones = [Bone("Root", None, pivot)]
        self._handles: dict[int, int] = {}  # each one's bone
        self._joints: dict[int, tuple[int, int]] = {}  # by helper, the two bones that meet there
        self._ends: dict[int, int] = {}  # by keypoint, the bone that turns it
        self._scalers: dict[int, int] = {}  # by keypoint, the bone that carries its weights
        self._features: list[int] = []
        self._add_trunk()
        self._add_limbs({end.keypoint for pose in poses for end in pose.ends if len(set(end.scale)) > 1})

    def add(self, name: str, parent: int | None, head: complex, direction: complex = 0) -> int:
        self.bones.append(Bone(name, parent, complex(head), float(np.angle(direction)), abs(direction)))
        return len(self.bones) - 1

    def holder(self, keypoint: int) -> int:
        """The bone that a prop at this keypoint rides on."""
        anchors = self.puppet.handles.anchors
        there = (bone for handle, bone in self._handles.items() if anchors[handle] == keypoint)
        return self._ends.get(keypoint) or next(there, ROOT)

    def weights(self, mesh: Mesh) -> Floats:
        """[vertex, bone]"""
        skin = mesh.skin
        weights = np.zeros((len(skin.rest), len(self.bones)))
        weights[:, list(self._handles.values())] = skin.weights[:, list(self._handles)]
        for shares, keypoint in zip(skin.end_shares.T, self.puppet.ends.keypoints.tolist(), strict=True):
            taken = weights * shares[:, None]
            taken[:, [*self._features, *self._scalers.values()]] = 0
            weights -= taken
            weights[:, self._scalers[keypoint]] += taken.sum(1)
        for helper, pair in self._joints.items():
            weights[:, helper] = 2 * weights[:, pair].prod(1) / (weights[:, pair].sum(1) + 1e-9)
            weights[:, pair] -= weights[:, helper, None] / 2
        return strongest(weights)

    def placed(self, points: Complex, pose: Pose) -> tuple[Complex, Complex, Floats]:
        """Where the keypoints alone put each bone: its head, its x axis, and its y axis's length over that.

        `points` are not squashed yet.
        """
        zoom = self.puppet.segments.zoom(points)
        half, dual = self.puppet.handles.motions(points, zoom).view(complex).T
        motions = {bone: (zoom * half[h] ** 2, dual[h] * half[h]) for h, bone in self._handles.items()}
        ends = {bone: pose.end_at(keypoint) for keypoint, bone in self._ends.items()}
        heads, turns = np.zeros(len(self.bones), complex), np.ones(len(self.bones), complex)
        aspects = np.ones(len(self.bones))
        for index, bone in enumerate(self.bones):
            turn, shift = motions.get(index, motions.get(bone.parent or ROOT, (1, 0)))
            heads[index] = turn * bone.head + shift
            if index in ends:
                turn *= np.exp(1j * np.radians(ends[index].turn)) * ends[index].scale[0]
            elif index in self._joints:
                turn *= np.sqrt(unit(motions[self._joints[index][1]][0] / turn))
            turns[index], motions[index] = turn, (turn, heads[index] - turn * bone.head)
        for keypoint, bone_index in self._scalers.items():
            along, across = pose.end_at(keypoint).scale
            aspects[bone_index] = across / along
        return heads, turns * np.exp(1j * np.array([bone.angle for bone in self.bones])), aspects

    def _add_trunk(self) -> None:
        skeleton, handles = self.puppet.skeleton, self.puppet.handles
        own = np.flatnonzero(self.puppet.segments.part[handles.segments] == TRUNK)
        trunk = {int(handles.anchors[handle]): int(handle) for handle in own}
        above: dict[int | None, int] = {None: ROOT}
        for keypoint, parent in skeleton.parents().items():
            above[keypoint] = above[parent]
            if keypoint in trunk:
                above[keypoint] = self.add(
                    skeleton.keypoints[keypoint], above[parent], handles.bind[keypoint]
                )
                self._handles[trunk[keypoint]] = above[keypoint]

    def _add_limbs(self, scaled_unevenly: set[int]) -> None:
        names, handles, ends = self.puppet.skeleton.keypoints, self.puppet.handles, self.puppet.ends
        for handle, start in enumerate(handles.anchors.tolist()):
            if handle in self._handles:
                continue
            end = int(self.puppet.segments.owner[handles.segments[handle]])
            above, head = int(handles.parents[handle]), handles.bind[start]
            parent, along = self._handles[above], handles.bind[end] - head
            if start == end:  # an eye or the like, which has no bone of its own
                parent = self._ends.get(int(handles.anchors[above]), parent)
                self._handles[handle] = self.add(names[end], parent, head)
                self._features.append(self._handles[handle])
                continue
            bone = self._handles[handle] = self.add(f"{names[start]}_to_{names[end]}", parent, head, along)
            self._joints[self.add(f"{names[start]}_Helper", parent, head, along / 8)] = parent, bone
            tip = self._handles[handle + 1] = self.add(f"{names[end]}_Tip", bone, head + along, along / 8)
            for index in np.flatnonzero(ends.keypoints == end):
                wrist, axis = ends.pivots[index], ends.axes[index]
                turner = self.add(names[end], tip, wrist, axis * abs(head + along - wrist))
                self._ends[end] = self._scalers[end] = turner
                if end in scaled_unevenly:  # on a bone with no children, which it would shear
                    self._scalers[end] = self.add(f"{names[end]}_Scale", turner, wrist, axis)


def strongest(weights: Floats) -> Floats:
    """[vertex, bone] with as many to a vertex as engines take. They fade before they are dropped."""
    ranked = np.sort(np.pad(weights, ((0, 0), (INFLUENCES + 1, 0))), 1)
    kept = (weights - ranked[:, -INFLUENCES - 1, None] * 0.5) * (weights > ranked[:, -INFLUENCES - 1, None])
    kept[np.arange(len(kept)), weights.argmax(1)] += 1e-6
    kept[kept < 1e-3 * kept.sum(1, keepdims=True)] = 0
    return kept / kept.sum(1, keepdims=True)
