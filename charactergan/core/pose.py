"""Everything that an animator decides about one frame."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from charactergan.core.names import folded
from charactergan.core.skeleton import Skeleton
from charactergan.core.switches import Choice, in_order
from charactergan.errors import CharacterGANError

Points = NDArray[np.float64]  # [keypoint, 2] in pixels from the drawings' top left corner, y down


@dataclass(frozen=True)
class EndTransform:
    """How the hand, foot or head at a keypoint is turned and scaled, beyond following its bone."""

    keypoint: int
    turn: float = 0.0  # in degrees; clockwise unless the art is mirrored
    scale: tuple[float, float] = (1.0, 1.0)  # along the bone that ends in the keypoint, and across it


@dataclass(frozen=True, eq=False)
class Pose:
    points: Points  # both coordinates are NaN where the keypoint is hidden
    states: tuple[str, ...]
    layers: tuple[int, ...]
    mirrored: bool = False  # the art faces the other way; `points` are still where they are seen
    switches: tuple[Choice, ...] = ()  # the patches, props and drawn frame that it shows, by name
    ends: tuple[EndTransform, ...] = ()  # in the keypoints' order, and only those that change something
    squash: tuple[float, float] = (1.0, 1.0)  # the art's width and height; `points` are still where seen
    # Keypoints whose layer was stated (`@N`, or keyed) though it is the skeleton's own. The order that the
    # drawings show overrules neither these nor a layer that differs from the skeleton's.
    pinned: tuple[int, ...] = ()

    @classmethod
    def of(cls, skeleton: Skeleton, points: ArrayLike) -> "Pose":
        """A pose with the skeleton's own layers and default states."""
        states = tuple(states[0] for states in skeleton.states)
        return cls(np.array(points, np.float64), states, skeleton.layers)

    @property
    def hidden(self) -> NDArray[np.bool_]:
        return np.isnan(self.points[:, 0])

    def key(self) -> Hashable:
        """Equal for poses that are drawn alike. Every cache uses it."""
        return self.points.tobytes(), *self.appearance().items()

    def appearance(self) -> dict[str, Hashable]:
        """All that decides the picture but for the points, less what is at its default."""
        values = ((field, getattr(self, field.name)) for field in fields(self) if field.name != "points")
        return {field.name: value for field, value in values if value != field.default}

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
        moved = {
            own: target.keypoints.index(label)
            for own, label in enumerate(source.keypoints)
            if label in target.keypoints
        }
        ends = (replace(end, keypoint=moved[end.keypoint]) for end in self.ends if end.keypoint in moved)
        return replace(
            self,
            points=points,
            states=tuple(states),
            layers=tuple(layers),
            switches=switches,
            ends=tuple(sorted((e for e in ends if target.is_end(e.keypoint)), key=lambda e: e.keypoint)),
            pinned=tuple(sorted(moved[own] for own in self.pinned if own in moved)),
        )

    def with_end(self, keypoint: int, turn: float = 0, scale: tuple[float, float] = (1, 1)) -> "Pose":
        """The pose with that hand, foot or head turned and scaled."""
        end = EndTransform(keypoint, float(turn), (float(scale[0]), float(scale[1])))
        ends = [each for each in self.ends if each.keypoint != keypoint] + [end] * (
            end != EndTransform(keypoint)
        )
        return replace(self, ends=tuple(sorted(ends, key=lambda each: each.keypoint)))

    def end_at(self, keypoint: int) -> EndTransform:
        return next((end for end in self.ends if end.keypoint == keypoint), EndTransform(keypoint))

    def squashed(self, width: float, height: float, about: tuple[float, float]) -> "Pose":
        """The whole character scaled by these factors about a point, such as the ground under its feet."""
        points = (self.points - about) * (width, height) + about
        return replace(self, points=points, squash=(self.squash[0] * width, self.squash[1] * height))

    def switched(self, switch: str, state: str, layer: int | None = None, turn: float = 0) -> "Pose":
        """The pose with that picture of the switch, or with none if `state` is empty."""
        others = [choice for choice in self.switches if folded(choice.switch) != folded(switch)]
        return replace(self, switches=in_order([*others, Choice(switch, state, layer, float(turn))]))

    def state_of(self, switch: str) -> str:
        return next((choice.state for choice in self.switches if folded(choice.switch) == folded(switch)), "")

    def flipped(self, axis: float) -> "Pose":
        """The mirror image about the vertical line at x = `axis`."""
        return replace(self, points=self.points * (-1, 1) + (2 * axis, 0), mirrored=not self.mirrored)


def state_numbers(skeleton: Skeleton, pose: Pose) -> NDArray[np.int64]:
    """[keypoint]: each state's place among those that were drawn."""
    return np.array([*map(tuple.index, skeleton.states, pose.states)])


def nearest_layers(known: Sequence[int], layers: NDArray[np.int64]) -> NDArray[np.int64]:
    """Indices into the sorted layers that a model knows; a pose may name others."""
    return np.searchsorted(known, layers).clip(max=len(known) - 1)
