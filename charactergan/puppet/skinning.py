"""How keypoints move vertices: dual-quaternion skinning, which in the plane needs only complex numbers.

A handle is a rigid motion. Blending two that share a joint turns a vertex about that joint by a share of the
angle, so an elbow keeps its width. A bone has a handle at each end, and blending those stretches it.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from charactergan.core.plane import Complex, Floats, Indices, wrapped


@dataclass(frozen=True, eq=False)
class Handles:
    bind: Complex  # [keypoint], the pose in which no vertex has moved
    anchors: Indices  # [handle], the keypoint that it moves with
    aims: Complex  # [handle, keypoint]: it turns by the angle of this sum of keypoints
    parents: Indices  # [handle], an earlier one or itself; it turns the short way round from that
    segments: Indices  # [handle]

    def motions(self, points: Complex, zoom: float) -> Floats:
        """[handle, 4]: two complex numbers, the half turn and the dual part."""
        angles = np.angle(self.aims @ points)
        relative = wrapped(angles - angles[self.parents] * self._has_parent)
        half = np.exp(0.5j * (self._ancestors @ relative))
        dual = points[self.anchors] * half.conj() - zoom * half * self.bind[self.anchors]
        return np.stack([half, dual], 1).view(float)

    @cached_property
    def _has_parent(self) -> Floats:
        return (self.parents != np.arange(len(self.parents))).astype(float)

    @cached_property
    def _ancestors(self) -> Floats:
        """[handle, handle], each its own too."""
        ancestors = np.eye(len(self.parents))
        for handle in np.flatnonzero(self._has_parent):
            ancestors[handle] += ancestors[self.parents[handle]]
        return ancestors


@dataclass(frozen=True, eq=False)
class Ends:
    """The hands, feet and heads, which turn and scale beyond following their bones. All in the bind pose."""

    keypoints: Indices  # [end]
    pivots: Complex  # [end], the wrist, ankle or neck
    axes: Complex  # [end], along the bone, of length 1


@dataclass(frozen=True, eq=False)
class Skin:
    rest: Complex  # [vertex], in the bind pose
    weights: Floats  # [vertex, handle], summing to one
    end_shares: Floats  # [vertex, end], how far it follows each

    def of(self, vertices: Indices) -> "Skin":
        return Skin(self.rest[vertices], self.weights[vertices], self.end_shares[vertices])

    def blended(self, motions: Floats, zoom: float) -> tuple[Complex, Complex]:
        """Each vertex's turn and shift: it goes from v to turn * v + shift."""
        half, dual = (self.weights @ motions).view(complex).T
        inverse = half / (half.real**2 + half.imag**2 + 1e-12)
        return zoom * half * inverse, dual * inverse

    def with_ends(self, ends: Ends, turns: Floats, scales: Floats | None = None) -> "Skin":
        """`turns` [end] are in radians, `scales` [end, 2] along and across the bone."""
        rest = self.rest.copy()
        changed = (turns != 0) | (False if scales is None else (scales != 1).any(1))
        for end in np.flatnonzero(changed):
            moved = np.flatnonzero(self.end_shares[:, end])
            shares = self.end_shares[moved, end]
            local = (rest[moved] - ends.pivots[end]) / ends.axes[end]
            if scales is not None:
                along, across = scales[end, :, None] ** shares
                local = local.real * along + 1j * local.imag * across
            rest[moved] = ends.pivots[end] + local * ends.axes[end] * np.exp(1j * turns[end] * shares)
        return replace(self, rest=rest)
