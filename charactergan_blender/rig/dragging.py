"""The pose that results from dragging one keypoint. Bones keep their lengths. Needs no bpy."""

from collections.abc import Collection

import numpy as np

from charactergan.core.plane import Complex, as_complex, as_pairs, opening, unit
from charactergan.core.pose import Pose
from charactergan.core.tree import ancestry

from .anatomy import CLEAR_BEND, Anatomy, TwoBones, bend_of

ON_THE_GROUND = 0.06  # of the character's size, above where that foot rests


def dragged(
    anatomy: Anatomy, pose: Pose, keypoint: int, shift: tuple[float, float], held: Collection[int] = ()
) -> Pose:
    """A hand or foot bends its limb, the hips carry the body, and any other keypoint swings its branch.

    Feet that are on the ground stay there, and so do the hands and feet in `held`. No keypoint may be hidden.
    """
    figure = _Figure(anatomy, pose)
    goal = figure.points[keypoint] + complex(*np.divide(shift, pose.squash))
    if limb := next((limb for limb in anatomy.limbs if limb.end == keypoint), None):
        figure.reach(limb, goal)
        return figure.pose()
    standing = [leg for leg in anatomy.legs if figure.is_on_the_ground(leg)]
    planted = [
        limb
        for limb in anatomy.limbs
        if (limb in standing or limb.end in held) and keypoint not in anatomy.branch(limb.middle)
    ]
    places = [figure.points[limb.end] for limb in planted]
    figure.carry(keypoint, goal)
    for limb, place in zip(planted, places, strict=True):
        figure.reach(limb, place)
    return figure.pose()


def knees_forward(anatomy: Anatomy, pose: Pose) -> Pose:
    """A leg that is all but straight gets its natural bend, so that IK does not fold it backwards."""
    figure = _Figure(anatomy, pose)
    for leg in anatomy.legs:
        figure.reach(leg, figure.points[leg.end])
    return figure.pose()


def bent_the_other_way(anatomy: Anatomy, pose: Pose, limb: TwoBones) -> Pose:
    """The knee or elbow goes to the other side. The hand or foot stays."""
    figure = _Figure(anatomy, pose)
    start, middle, end = figure.points[[limb.start, limb.middle, limb.end]]
    figure.reach(limb, end, clockwise=bool(bend_of(start, middle, end) < 0))
    return figure.pose()


class _Figure:
    """A pose's points, without its squash."""

    def __init__(self, anatomy: Anatomy, pose: Pose) -> None:
        self._anatomy, self._pose = anatomy, pose
        self._start: Complex = as_complex(pose.points / pose.squash)
        self.points = self._start.copy()

    def pose(self) -> Pose:
        """A foot with no toe is kept flat by its turn."""
        pose = self._pose.with_points(as_pairs(self.points) * self._pose.squash)
        for leg in self._anatomy.legs:
            if not self._anatomy.children(leg.end):
                before, after = (
                    points[leg.end] - points[leg.middle] for points in (self._start, self.points)
                )
                swing = np.degrees(np.angle(unit(after) / unit(before))) * (-1 if pose.mirrored else 1)
                end = pose.end_at(leg.end)
                pose = pose.with_end(leg.end, round(end.turn - swing, 2), end.scale)
        return pose

    def is_on_the_ground(self, leg: TwoBones) -> bool:
        foot = self._anatomy.branch(leg.end)
        height = self._anatomy.rest[foot].imag.max() - self._pose.points[foot, 1].max()
        return bool(height < ON_THE_GROUND * self._anatomy.size)

    def carry(self, keypoint: int, goal: complex) -> None:
        anatomy, pelvis = self._anatomy, self._pelvis()
        if keypoint == pelvis or any(
            keypoint == leg.start for leg in anatomy.legs if leg.start in anatomy.children(pelvis)
        ):
            self.points += goal - self.points[keypoint]
            return
        path = _path(anatomy, keypoint, pelvis)
        pivot = path[1]
        moving = [k for k in anatomy.parents if keypoint in _path(anatomy, k, pelvis)]
        if anatomy.limbs:
            self._swing(
                moving,
                pivot,
                unit(goal - self.points[pivot]) / unit(self.points[keypoint] - self.points[pivot]),
            )
        else:  # a soft body has no lengths to keep
            self.points[moving] += goal - self.points[keypoint]

    def reach(self, limb: TwoBones, goal: complex, clockwise: bool | None = None) -> None:
        """A foot stays flat, and a hand turns with its forearm."""
        anatomy = self._anatomy
        start, middle, end = self.points[[limb.start, limb.middle, limb.end]]
        upper, lower, bend = abs(middle - start), abs(end - middle), bend_of(start, middle, end)
        if min(upper, lower) < 1e-6:
            return
        if clockwise is None:
            clockwise = bool(bend > 0) if abs(bend) > CLEAR_BEND else limb.clockwise != self._pose.mirrored
        distance = np.clip(abs(goal - start), abs(upper - lower) + 1e-6, upper + lower)
        angle = opening(upper, lower, distance)
        knee = start + upper * unit(goal - start) * np.exp(-1j * angle if clockwise else 1j * angle)
        ankle = start + distance * unit(goal - start)
        self._swing(anatomy.branch(limb.middle), limb.start, unit(knee - start) / unit(middle - start))
        self._swing(
            anatomy.branch(limb.middle), limb.middle, unit(ankle - knee) / unit(self.points[limb.end] - knee)
        )
        if limb.is_leg:
            foot = anatomy.branch(limb.end)
            self.points[foot] = self._start[foot] - self._start[limb.end] + ankle

    def _swing(self, keypoints: list[int], pivot: int, turn: Complex) -> None:
        self.points[keypoints] = self.points[pivot] + (self.points[keypoints] - self.points[pivot]) * turn

    def _pelvis(self) -> int:
        """Where the legs meet."""
        anatomy = self._anatomy
        legs = {leg.middle for leg in anatomy.legs}
        holding = [k for k in anatomy.parents if len(legs) > 1 and legs <= set(anatomy.branch(k))]
        return holding[-1] if holding else anatomy.centre


def _path(anatomy: Anatomy, start: int, end: int) -> list[int]:
    """The keypoints from one to the other, both included."""
    up, down = (ancestry(anatomy.parents, keypoint)[::-1] for keypoint in (start, end))
    shared = [keypoint for keypoint in up if keypoint in down]
    return [k for k in up if k not in shared] + shared[:1] + [k for k in reversed(down) if k not in shared]
