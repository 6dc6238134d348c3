"""A character as the moves see it: standing, facing right, with y up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from charactergan.core.plane import Complex, Floats, as_complex, wrapped
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.core.tree import branch, children
from charactergan.motion.anatomy.limbs import Kind

NECK_LINE = 0.8  # of the way from hips to shoulders: a bone that starts above this is the neck's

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
    tuck: float  # how far the hip then comes in
    sole: complex  # from the ankle to the toe, while the foot is flat

    @property
    def to_tip(self) -> complex:
        """From the ankle to the last keypoint, which is what stays planted."""
        return 0 if self.toe is None else self.sole

    @property
    def is_fore(self) -> bool:
        return self.channel.endswith("forefoot")


@dataclass(frozen=True, eq=False)
class Figure:
    kind: Kind
    skeleton: Skeleton
    drawn: Pose  # the drawing in which it stands best
    direction: int  # 1 if that faces right, -1 if left
    parents: dict[int, int | None]  # rooted at the pelvis, parents first
    legs: tuple[Leg, ...] = ()
    arms: tuple[Arm, ...] = ()
    neck: tuple[int, ...] = ()  # the keypoints after the shoulders, as far as the head
    trailing: tuple[int, ...] = ()  # tails, capes and ears, parents first

    @cached_property
    def points(self) -> Complex:
        return self.reflected(as_complex(self.drawn.points))

    @cached_property
    def ground(self) -> float:
        return float(min(((leg.home + leg.to_tip).imag for leg in self.legs), default=self.points.imag.min()))

    @cached_property
    def hips(self) -> complex:
        """As drawn. Those of a soft body are the middle of its base."""
        if self.kind == "soft_body":
            return complex(self.points.real.mean(), self.ground)
        return complex(self.points[self.hind].mean())

    @cached_property
    def shoulders(self) -> complex:
        if sockets := self.fore or [arm.chain[0] for arm in self.arms]:
            return complex(self.points[sockets].mean())
        return complex(self.hips + max(self.points, key=np.imag)) / 2

    @cached_property
    def standing(self) -> complex:
        """The hips, which come up when feet that are drawn apart are brought under them."""

        def room(leg: Leg) -> float:
            hip, ankle = self.points[[leg.chain[0], leg.chain[-1]]]
            way = leg.home - hip
            return way.imag + np.sqrt(max(abs(ankle - hip) ** 2 - way.real**2, 0))

        return self.hips + 1j * (0 if self.fore else max(map(room, self.legs), default=0))

    @cached_property
    def unevenness(self) -> float:
        """How far the hips sink for a walk, which would limp if one leg is drawn too short to stand on."""

        def lacking(leg: Leg) -> float:
            chain = self.points[list(leg.chain)]
            return (chain[0] + self.standing - self.hips - leg.gathered).imag - np.abs(np.diff(chain)).sum()

        return max(0, *map(lacking, self.legs)) if self.legs and not self.fore else 0

    @cached_property
    def leg_length(self) -> float:
        lengths = [np.abs(np.diff(self.points[list(leg.chain)])).sum() for leg in self.legs]
        return max(float(np.mean(lengths)), 1) if lengths else self.height

    @cached_property
    def step(self) -> float:
        """The unit of steps forward. Big feet roll further, and would hardly part at the leg's own length."""
        feet = max((abs(leg.sole.real) for leg in self.legs), default=0)
        return self.leg_length + float(np.clip(feet - 0.2 * self.leg_length, 0, 0.35 * self.leg_length))

    def lift(self, gather: Floats) -> Floats:
        """The unit of a foot's height. In a walk, big feet on short legs would be lifted into the body."""
        return self.leg_length * (1 - gather * (1 - (self.leg_length / self.step) ** 2))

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
        return max(0.25 * abs(self.shoulders - self.hips), 0.55 * float(np.ptp(sockets)) if self.arms else 0)

    @property
    def upright(self) -> bool:
        return self.kind in ("biped_side", "biped_front")

    @cached_property
    def hind(self) -> list[int]:
        """The keypoints whose middle is the hips."""
        return [leg.chain[0] for leg in self.legs if not leg.is_fore] or [next(iter(self.parents))]

    @cached_property
    def fore(self) -> list[int]:
        """A quadruped's shoulders."""
        return [leg.chain[0] for leg in self.legs if leg.is_fore]

    @property
    def lying(self) -> float:
        """The height of the hips when it lies on the ground."""
        return self.ground + self.girth * (0.5 if self.fore else 1)

    @cached_property
    def neck_bones(self) -> list[int]:
        """By their ends, those that turn with the head. A bone from the chest to the head is the trunk's."""
        return [k for k in self.neck if not self.upright or self._along(self.parents[k] or 0) > NECK_LINE]

    @cached_property
    def spine(self) -> dict[int, float]:
        """The trunk's bones by their ends, with the share of the spine's bend that each takes."""
        firsts = [leg.chain[1] for leg in self.legs] + [arm.chain[1] for arm in self.arms]
        others = {k for first in (*firsts, *self.neck_bones, *self.trailing) for k in self.below(first)}
        others |= set(self.below(self.neck[-1])[1:] if self.neck else ())
        return {
            keypoint: float(np.clip((self._along(keypoint) + self._along(parent)) / 2, 0, 1))
            for keypoint, parent in self.parents.items()
            if parent is not None and keypoint not in others
        }

    def _along(self, keypoint: int) -> float:
        return float(((self.points[keypoint] - self.hips) / (self.shoulders - self.hips or 1)).real)

    def turned(self, points: Complex, keypoint: int) -> Floats:
        """By how much the bone that ends in the keypoint is turned from the drawing, at each frame."""
        ends = [self.parents[keypoint] or 0, keypoint]
        return wrapped(np.angle(np.diff(points[:, ends])) - np.angle(np.diff(self.points[ends])))[:, 0]

    def children(self, keypoint: int) -> list[int]:
        return children(self.parents, keypoint)

    def below(self, keypoint: int) -> list[int]:
        return branch(self.parents, keypoint)

    def reflected(self, points: Complex) -> Complex:
        """From the figure's space to the picture's, and back again."""
        return points.conj() if self.direction > 0 else -points

    @property
    def clockwise(self) -> int:
        """The factor between a pose's turns and anticlockwise ones in the figure's space."""
        return -self.direction * (-1 if self.drawn.mirrored else 1)
