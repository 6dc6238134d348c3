"""A character as the moves see it: standing, facing right, with y up."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from charactergan.core.plane import Complex
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton

Kind = Literal["biped_side", "biped_front", "quadruped", "bird", "soft_body"]
KINDS: dict[Kind, str] = {
    "biped_side": "a biped seen from the side",
    "biped_front": "a biped seen from the front",
    "quadruped": "a quadruped",
    "bird": "a bird",
    "soft_body": "a soft body",
}


@dataclass(frozen=True)
class Arm:
    """Or a wing."""

    channel: str
    chain: tuple[int, ...]  # from the shoulder to the hand
    sign: int  # 1 if raising it moves it to the right, else -1
    held: int | None  # the first keypoint of what the hand holds


@dataclass(frozen=True)
class Leg:
    channel: str
    chain: tuple[int, ...]  # from the hip to the ankle
    toe: int | None
    bends: tuple[int, ...]  # for each joint between hip and ankle, 1 if it juts out to the right, else -1
    sign: int  # 1 if a step of this foot goes to the right, else -1
    home: complex  # the ankle, while the character stands
    gathered: complex  # the ankle, midway through a stride
    sole: complex  # from the ankle to the toe, while the foot is flat


@dataclass(frozen=True, eq=False)
class Figure:
    kind: Kind
    skeleton: Skeleton
    drawn: Pose  # the drawing in which it stands best
    direction: int  # 1 if that faces right, -1 if left
    points: Complex  # [keypoint] of that drawing
    parents: dict[int, int | None]  # rooted at the pelvis, parents first
    legs: tuple[Leg, ...]
    arms: tuple[Arm, ...]
    neck: tuple[int, ...]  # the keypoints after the shoulders, as far as the head
    trailing: tuple[int, ...]  # tails, capes and ears, parents first
    hips: complex
    shoulders: complex
    standing: complex  # the hips, while it stands on both feet
    ground: float

    @cached_property
    def leg_length(self) -> float:
        lengths = [np.abs(np.diff(self.points[list(leg.chain)])).sum() for leg in self.legs]
        return max(float(np.mean(lengths)), 1) if lengths else self.height

    @cached_property
    def height(self) -> float:
        """A head's keypoint is in its middle, so the head is taken to reach as far again."""
        return max(float(self.points.imag.max()) + self.head_radius - self.ground, 1)

    @cached_property
    def head_radius(self) -> float:
        if not self.neck:
            return 0
        head = self.neck[-1]
        below = self.points[self.parents[head] or 0]
        if self.kind in ("quadruped", "bird"):
            return 0.5 * abs(self.points[head] - below)
        return min(abs(self.points[head] - below), abs(self.points[head] - self.shoulders))

    @cached_property
    def girth(self) -> float:
        """A guess at half the trunk's thickness, for lying down."""
        sockets = self.points[[limb.chain[0] for limb in self.arms]].real
        return max(0.25 * abs(self.shoulders - self.hips), 0.4 * float(np.ptp(sockets)) if self.arms else 0)

    def below(self, keypoint: int) -> list[int]:
        """It, and all that hangs on it."""
        found = [keypoint]
        for child, parent in self.parents.items():
            if parent in found:
                found.append(child)
        return found

    def to_picture(self, points: Complex) -> Complex:
        return points.conj() if self.direction > 0 else -points

    def from_picture(self, points: Complex) -> Complex:
        return self.to_picture(points)
