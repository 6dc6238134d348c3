"""A character's build, as its drawings show it: its limbs, which of them it stands on, and where it faces."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from charactergan.core.joint_names import LIMBS, Side, side_and_word
from charactergan.core.plane import Complex, Floats, as_complex, unit
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.motion.capture import Facing
from charactergan.motion.matching import keypoint_roles

ON_THE_GROUND = 0.12  # of the height: a limb whose tip is usually this near the bottom is a leg
CLEARLY_SIDEWAYS = 0.12  # the mean sine by which knees and toes point one way


@dataclass(frozen=True)
class Limb:
    side: Side
    chain: tuple[int, ...]  # keypoints from the trunk outwards
    socket: str | None  # "shoulder" or "hip", if the limb has no keypoint for that and hangs from the trunk's
    is_leg: bool

    @property
    def sign(self) -> int:
        return 1 if self.side == "left" else -1

    @property
    def first_own(self) -> int:
        return self.chain[1 if self.socket else 0]

    @property
    def sole(self) -> tuple[int, ...]:
        """What touches the ground: the ankle, and the toe if there is a bone beyond thigh and shin."""
        return self.chain[-2:] if len(self.chain) > 3 else self.chain[-1:]


@dataclass(frozen=True, eq=False)
class Body:
    parents: dict[int, int | None]
    rest: Complex  # [keypoint]
    drawn: Complex  # [drawing, keypoint]; NaN where hidden
    limbs: tuple[Limb, ...]

    @property
    def legs(self) -> list[Limb]:
        return [limb for limb in self.limbs if limb.is_leg]

    def length(self, a: int, b: int) -> float:
        return float(np.nanmedian(np.abs(self.drawn[:, a] - self.drawn[:, b])))

    def flat_foot(self, leg: Limb) -> complex:
        """From ankle to toe, while it stands."""
        ankle, toe = self.drawn[:, [leg.sole[0], leg.sole[-1]]].T
        seen = ~np.isnan(toe - ankle)
        return when_lowest((toe - ankle)[seen], -ankle[seen].imag) * self.length(leg.sole[0], leg.sole[-1])

    def leftward(self) -> float:
        """How far to the picture's right the character's left limbs begin, from its right ones."""
        across = (self.drawn - np.nanmean(self.drawn, axis=1, keepdims=True)).real
        return 2 * float(np.mean([limb.sign * np.nanmean(across[:, limb.first_own]) for limb in self.limbs]))

    def facing(self) -> Facing:
        """Knees and toes point forwards. On four legs they do not, but the body is highest at the head."""
        bases = self.rest[[limb.chain[0] for limb in self.limbs]]
        forwards = (self.rest[self.rest.imag.argmin()] - bases.mean()).real
        if len(self.legs) < 4:
            signs = [0.0]
            for leg in (leg for leg in self.legs if len(leg.chain) > 2):
                bones = np.diff(self.drawn[:, list(leg.chain)])
                thigh, shin, *foot = unit(bones[~np.isnan(bones).any(axis=1)]).T
                signs += [(shin / thigh).imag.mean(), *(bone.real.mean() for bone in foot)]
            if abs(np.mean(signs)) > CLEARLY_SIDEWAYS:
                forwards = np.mean(signs)
            elif abs(self.leftward()) > 0.08 * np.ptp(self.rest.imag):
                return "front"
        return "left" if forwards < 0 else "right"


def when_lowest(feet: Complex, ankle_heights: Floats) -> complex:
    """The direction of a foot that is flat on the ground."""
    return complex(unit(unit(feet[ankle_heights <= np.quantile(ankle_heights, 0.3)]).mean()))


def body_of(skeleton: Skeleton, rest: Pose, drawn: Iterable[Pose]) -> Body:
    parents, roles = skeleton.parents(), keypoint_roles(skeleton)
    points = np.array([as_complex(pose.points) for pose in (rest, *drawn) if pose.mirrored == rest.mirrored])
    points = points[~np.isnan(points).all(axis=1)]
    bottoms = np.nanmax(points.imag, axis=1, keepdims=True)
    heights = np.nanmedian(bottoms - points.imag, axis=0) / max(np.ptp(points[0].imag), 1)
    sides = [side_and_word(keypoint)[0] for keypoint in skeleton.keypoints]

    def longest_chain(keypoint: int) -> tuple[int, ...]:
        children = (c for c, parent in parents.items() if parent == keypoint and sides[c] == sides[keypoint])
        return (keypoint, *max(map(longest_chain, children), key=len, default=()))

    limbs = []
    for keypoint, parent in parents.items():
        if sides[keypoint] and (parent is None or sides[parent] != sides[keypoint]):
            chain = longest_chain(keypoint)
            socket = next((limb[0] for limb in LIMBS if roles[keypoint] in limb[1:]), None)
            if parent is None:
                socket = None
            elif socket:
                chain = (parent, *chain)
            if len(chain) > 1:
                is_leg = roles[keypoint] in LIMBS[1] or heights[chain[-1]] < ON_THE_GROUND
                limbs.append(Limb(sides[keypoint], chain, socket, bool(is_leg)))
    return Body(parents, points[0], points, tuple(limbs))
