"""The bones' transforms for one frame, by least squares on the posed vertices.

With each bone a similarity, linear blend skinning is linear in complex numbers: a vertex goes to the sum of
weight * (axis * local + head). So one ridge regression takes in all that the puppet adds to plain skinning.
"""

from dataclasses import dataclass

import numpy as np

from charactergan.core.plane import Complex, Floats, as_pairs, wrapped
from charactergan.rigs.rig import Bone

# A bone is held to where the keypoints put it as firmly as by this many vertices, this many character sizes
# from its head.
RIDGE, RIDGE_REACH = 0.5, 0.1


@dataclass(frozen=True, eq=False)
class Placement:
    """All [bone]."""

    heads: Complex
    axes: Complex  # the x axis
    aspects: Floats  # the y axis's length over that

    def fitted(
        self, bones: list[Bone], vertices: Complex, weights: Floats, targets: Complex, size: float
    ) -> tuple["Placement", Floats]:
        """And how many pixels each vertex misses its target by."""
        rest = np.array([(bone.head, np.exp(-1j * bone.angle)) for bone in bones]).T
        local, reach = (vertices[:, None] - rest[0]) * rest[1], RIDGE_REACH * size
        terms = np.hstack([weights, weights * (local.real + 1j * local.imag * self.aspects) / reach])
        values, transposed = np.concatenate([self.heads, self.axes * reach]), terms.conj().T
        normal = transposed @ terms + RIDGE * np.eye(len(values))
        values += np.linalg.solve(normal, transposed @ (targets - terms @ values))
        heads, axes = values.reshape(2, -1)
        return Placement(heads, axes / reach, self.aspects), np.abs(terms @ values - targets)

    def transforms(self, bones: list[Bone]) -> Floats:
        """[bone, 5], each in its parent's space."""
        parents = [index if bone.parent is None else bone.parent for index, bone in enumerate(bones)]
        places, axes = (self.heads - self.heads[parents]) / self.axes[parents], self.axes / self.axes[parents]
        rest = np.array(
            [bone.angle - bones[parent].angle for bone, parent in zip(bones, parents, strict=True)]
        )
        angles = rest + wrapped(np.angle(axes) - rest)
        return np.column_stack([as_pairs(places), angles, np.abs(axes), np.abs(axes) * self.aspects])
