"""A character's build, as its drawings show it: its limbs, which of them it stands on, and where it faces."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from charactergan.core.joint_names import LIMBS, Side, side_and_word
from charactergan.core.plane import Complex, Floats, as_complex, unit
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.motion.anatomy.facing import facing_of
from charactergan.motion.anatomy.limbs import Chain, Kind, centre_of, find_limbs, kind_of, legs_among
from charactergan.motion.capture import Facing
from charactergan.motion.matching import keypoint_roles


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
    kind: Kind
    facing: Facing
    standing: Pose  # the drawing in which it stands best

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


def when_lowest(feet: Complex, ankle_heights: Floats) -> complex:
    """The direction of a foot that is flat on the ground."""
    return complex(unit(unit(feet[ankle_heights <= np.quantile(ankle_heights, 0.3)]).mean()))


def body_of(skeleton: Skeleton, rest: Pose, drawn: Iterable[Pose], facing: Facing | None = None) -> Body:
    """`rest` and `drawn` are the model's. With no `facing`, that is worked out."""
    poses = [pose for pose in (rest, *drawn) if pose.mirrored == rest.mirrored and not pose.hidden.all()]
    points = as_complex(np.array([pose.points for pose in poses]))
    whole = [pose for pose in poses if not pose.hidden.any()]
    seen = as_complex(np.array([pose.points for pose in whole])).conj()
    sides = find_limbs(skeleton, seen[0])
    legs = legs_among(skeleton, list(sides), seen)
    arms = [chain for chain in sides if chain not in legs]
    kind = kind_of(skeleton, legs, arms)
    best = int(np.argmax([_standing_score(each, legs, arms, kind) for each in seen]))
    facing = facing or facing_of(skeleton, seen, best, sides, legs, kind)
    limbs = tuple(
        Limb(side, chain, _socket(skeleton, chain, chain in legs), chain in legs)
        for chain, side in sides.items()
    )
    kind = "biped_front" if (kind, facing) == ("biped_side", "front") else kind
    standing = replace(rest, points=whole[best].points)
    return Body(skeleton.parents(), points[0], points, limbs, kind, facing, standing)


def _socket(skeleton: Skeleton, chain: Chain, is_leg: bool) -> str | None:
    first, second = (side_and_word(skeleton.keypoints[keypoint])[0] for keypoint in chain[:2])
    if first or not (second or len(skeleton.neighbours(chain[0])) > 2):
        return None
    role = keypoint_roles(skeleton)[chain[1]]
    return next((limb[0] for limb in LIMBS if role in limb), "hip" if is_leg else "shoulder")


def _standing_score(points: Complex, legs: Sequence[Chain], arms: Sequence[Chain], kind: Kind) -> float:
    """Straight legs under a straight back, and then hanging arms. A soft body is as it usually is."""
    if kind == "soft_body" or not legs:
        return 0

    def hanging(limb: Chain) -> float:
        bones = np.diff(points[list(limb[:3])])
        return float(-bones.sum().imag / max(np.abs(bones).sum(), 1))

    score = 3 * np.mean(list(map(hanging, legs)))
    if arms and kind == "biped_side":
        score += (
            0.3 * np.mean(list(map(hanging, arms)))
            + 3 * unit(centre_of(points, arms) - centre_of(points, legs)).imag
        )
    return float(score)
