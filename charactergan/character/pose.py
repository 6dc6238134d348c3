"""Everything that an animator decides about one frame."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from charactergan.character.names import folded
from charactergan.character.skeleton import Skeleton
from charactergan.character.switches import Choice, in_order
from charactergan.errors import CharacterGANError

Points = NDArray[np.float64]  # [keypoint, 2] in pixels from the drawings' top left corner, y down


@dataclass(frozen=True, eq=False)
class Pose:
    points: Points  # both coordinates are NaN where the keypoint is hidden
    states: tuple[str, ...]
    layers: tuple[int, ...]
    mirrored: bool = False  # the art faces the other way; `points` are still where they are seen
    switches: tuple[Choice, ...] = ()  # the patches, props and drawn frame that it shows, by name

    @classmethod
    def of(cls, skeleton: Skeleton, points: ArrayLike) -> "Pose":
        """A pose with the skeleton's own layers and default states."""
        states = tuple(states[0] for states in skeleton.states)
        return cls(np.array(points, np.float64), states, skeleton.layers)

    @property
    def hidden(self) -> NDArray[np.bool_]:
        return np.isnan(self.points[:, 0])

    def anchor(self, skeleton: Skeleton) -> int:
        """The most central keypoint that is in sight, for a picture to follow."""
        if self.hidden.all():
            raise CharacterGANError("Every keypoint is hidden, so there is nothing for a picture to follow.")
        return next(keypoint for keypoint in skeleton.parents() if not self.hidden[keypoint])

    def with_points(self, points: ArrayLike) -> "Pose":
        return replace(self, points=np.array(points, np.float64))

    def carried_over(self, source: Skeleton, target: Skeleton) -> "Pose":
        """By name. A keypoint that `source` lacks is hidden, and a state that `target` lacks is dropped."""
        blank = Pose.of(target, np.full((len(target.keypoints), 2), np.nan))
        points, states, layers = blank.points, list(blank.states), list(blank.layers)
        for index, label in enumerate(target.keypoints):
            if label in source.keypoints:
                own = source.keypoints.index(label)
                points[index], layers[index] = self.points[own], self.layers[own]
                if self.states[own] in target.states[index]:
                    states[index] = self.states[own]
        attached = {(switch.name, state) for switch in target.switches for state in switch.states}
        switches = tuple(choice for choice in self.switches if (choice.switch, choice.state) in attached)
        return Pose(points, tuple(states), tuple(layers), self.mirrored, switches)

    def switched(self, switch: str, state: str, layer: int | None = None, turn: float = 0) -> "Pose":
        """The pose with that picture of the switch, or with none if `state` is empty."""
        others = [choice for choice in self.switches if folded(choice.switch) != folded(switch)]
        return replace(self, switches=in_order([*others, Choice(switch, state, layer, float(turn))]))

    def state_of(self, switch: str) -> str:
        return next((choice.state for choice in self.switches if folded(choice.switch) == folded(switch)), "")

    def flipped(self, axis: float) -> "Pose":
        """The mirror image about the vertical line at x = `axis`."""
        return replace(self, points=self.points * (-1, 1) + (2 * axis, 0), mirrored=not self.mirrored)
