"""The stretches of a character that have a depth, a state and a frame of their own."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from charactergan.core.plane import Complex, Flags, Floats, Indices, unit

# A pose whose bones are all within this factor of their drawn lengths is not zoomed.
ZOOM_SLACK = 1.12


@dataclass(frozen=True, eq=False)
class Placement:
    """Where each segment's frame lies in each pose: both [..., segment]."""

    origin: Complex
    turn: Complex  # rotation, times the pose's zoom

    def to_segment(self, points: Complex) -> Complex:
        """[..., segment, n] from the canvas into the segments' own frames."""
        return (points - self.origin[..., None]) / self.turn[..., None]

    def to_canvas(self, points: Complex) -> Complex:
        return points * self.turn[..., None] + self.origin[..., None]


@dataclass(frozen=True, eq=False)
class Segments:
    """A segment is a bone of a limb, or what lies around one keypoint of the trunk."""

    size: float  # the square root of the character's area, in pixels: the unit of every setting
    members: Flags  # [segment, keypoint], the keypoints that aim it
    rest: Complex  # [segment, keypoint], where those lie in its frame, about their mean
    owner: Indices  # [segment], the keypoint whose layer it takes
    part: Indices  # [segment]
    soft: bool  # a soft body changes its lengths at will, so they tell nothing of a zoom

    def __len__(self) -> int:
        return len(self.owner)

    def place(self, points: Complex) -> Placement:
        """Of keypoints [..., keypoint]."""
        origin, aim = (points @ sums for sums in self._sums)
        return Placement(origin, unit(aim) * self._zoom(np.abs(aim)))

    def zoom(self, points: Complex) -> float:
        """How much larger than the drawings the whole pose is."""
        return self._zoom(np.abs(points @ self._sums[1])).item()

    def _zoom(self, lengths: Floats) -> Floats:
        ranked, middle = np.sort(lengths), len(self) // 2
        typical = np.log(((ranked[..., middle, None] + ranked[..., ~middle, None]) / 2).clip(0.25, 4))
        beyond = (4 * (abs(typical) - np.log(ZOOM_SLACK))).clip(0, abs(typical))
        return np.exp(np.sign(typical) * beyond * (not self.soft))

    @cached_property
    def _sums(self) -> Complex:
        """[2, keypoint, segment]. `rest` sums to zero, so no centre needs taking off."""
        centre = self.members / self.members.sum(1, keepdims=True)
        aim = self.rest.conj() / ((np.abs(self.rest) ** 2).sum(1, keepdims=True) + 1e-9)
        return np.array([centre.T, aim.T])
