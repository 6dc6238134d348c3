"""Everything that an animator decides about one frame."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from charactergan.character.skeleton import Skeleton

Points = NDArray[np.float64]  # [keypoint, 2] in pixels from the drawings' top left corner, y down


@dataclass(frozen=True, eq=False)
class Pose:
    points: Points  # both coordinates are NaN where the keypoint is hidden
    states: tuple[str, ...]
    layers: tuple[int, ...]
    mirrored: bool = False  # the art faces the other way; `points` are still where they are seen

    @classmethod
    def of(cls, skeleton: Skeleton, points: ArrayLike) -> "Pose":
        """A pose with the skeleton's own layers and default states."""
        states = tuple(states[0] for states in skeleton.states)
        return cls(np.array(points, np.float64), states, skeleton.layers)

    @property
    def hidden(self) -> NDArray[np.bool_]:
        return np.isnan(self.points[:, 0])

    def with_points(self, points: ArrayLike) -> "Pose":
        return replace(self, points=np.array(points, np.float64))

    def flipped(self, axis: float) -> "Pose":
        """The mirror image about the vertical line at x = `axis`."""
        return replace(self, points=self.points * (-1, 1) + (2 * axis, 0), mirrored=not self.mirrored)
