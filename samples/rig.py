"""Pip's skeleton, and poses built from the few numbers that an animator thinks in."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from charactergan.core.pose import Points, Pose
from charactergan.core.skeleton import Skeleton
from samples.body import TOE_DROP
from samples.paper import SIDE
from samples.shapes import Axes, heading, turned

# Keypoint: its parent and its layer. Right is the near side.
_KEYPOINTS = {
    "Head": ("Neck", 1),
    "Neck": ("Torso", 1),
    "Torso": ("", 1),
    "Right-Shoulder": ("Neck", 2),
    "Right-Elbow": ("Right-Shoulder", 2),
    "Right-Hand": ("Right-Elbow", 2),
    "Left-Shoulder": ("Neck", 0),
    "Left-Elbow": ("Left-Shoulder", 0),
    "Left-Hand": ("Left-Elbow", 0),
    "Right-Hip": ("Torso", 2),
    "Right-Knee": ("Right-Hip", 2),
    "Right-Foot": ("Right-Knee", 2),
    "Right-Toe": ("Right-Foot", 2),
    "Left-Hip": ("Torso", 0),
    "Left-Knee": ("Left-Hip", 0),
    "Left-Foot": ("Left-Knee", 0),
    "Left-Toe": ("Left-Foot", 0),
    "Tail": ("Torso", 0),
    "Tail-Tip": ("Tail", 0),
    "Scarf": ("Neck", 0),
}
_NAMES = tuple(_KEYPOINTS)
SKELETON = Skeleton(
    keypoints=_NAMES,
    bones=tuple(
        sorted(
            (min(child, _NAMES.index(parent)), max(child, _NAMES.index(parent)))
            for child, (parent, _) in enumerate(_KEYPOINTS.values())
            if parent
        )
    ),
    layers=tuple(layer for _, layer in _KEYPOINTS.values()),
    states=tuple(("", "smile") if name == "Head" else ("",) for name in _NAMES),
)

CENTRE, GROUND = 268, 490
THIGH = SHIN = 52
Pair = tuple[float, float]
Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Stance:
    """Lengths are in pixels of the 512 px picture, and angles in degrees. The defaults stand at ease."""

    hips: Pair = (0, 0)  # forwards and up
    lean: float = 0  # forwards
    nod: float = 0  # forwards, from upright
    near_arm: Pair = (-22, 20)  # swung forwards from hanging, and bent at the elbow
    far_arm: Pair = (24, 20)
    near_foot: Triple = (-26, 0, 0)  # forwards, clear of the ground, and toe down
    far_foot: Triple = (30, 0, 0)
    tail: Pair = (-8, 36)  # raised from level, and curled up
    scarf: float = -16  # raised from level
    smile: bool = False

    @staticmethod
    def mixed(stances: Sequence["Stance"], weights: ArrayLike) -> "Stance":
        """The weighted sum, with the face of the heaviest."""
        columns = zip(*(astuple(stance)[:-1] for stance in stances), strict=True)
        sums = Stance(*(np.dot(weights, column).tolist() for column in columns))
        return replace(sums, smile=stances[int(np.argmax(weights))].smile)

    def pose(self, size: int = SIDE) -> Pose:
        pelvis = Axes(np.array([CENTRE + self.hips[0], GROUND - 123 - self.hips[1]]), 0.6 * self.lean)
        chest = Axes(pelvis((0, -32)), 1.2 * self.lean)
        neck = chest((0, -52))
        tail = pelvis.origin + turned((-76, 10), self.tail[0])
        # The hips turn with the stride, and the shoulders follow their arms.
        twist = 0.06 * (self.near_foot[0] - self.far_foot[0] + 56)
        near_shoulder = chest((-26 + 0.05 * self.near_arm[0], -26))
        far_shoulder = chest((23 + 0.07 * self.far_arm[0], -28 - 0.04 * abs(self.far_arm[0])))
        points = [
            neck + turned((0, -57), self.nod),
            neck,
            chest.origin,
            *_arm(near_shoulder, *self.near_arm),
            *_arm(far_shoulder, *self.far_arm),
            *_leg(pelvis((-16 + twist, 0)), *self.near_foot),
            *_leg(pelvis((16 - twist, 0)), *self.far_foot),
            tail,
            tail + turned((-78, 12), sum(self.tail)),
            chest((-26, -48)) + turned((-88, 0), self.scarf),
        ]
        # Rounded as label files are, so that a pose read back from one draws the same picture.
        pose = Pose.of(SKELETON, np.round(np.array(points) * size / SIDE, 2))
        return replace(pose, states=("smile" if self.smile else "", *pose.states[1:]))


def _arm(shoulder: Points, swing: float, bend: float) -> list[Points]:
    elbow = shoulder + turned((0, 44), -swing)
    return [shoulder, elbow, elbow + turned((0, 45), -swing - bend)]


def _leg(hip: Points, forwards: float, clear: float, toe_down: float) -> list[Points]:
    """The boot rocks on its heel or toe; one that is out of reach is pulled in."""
    heel_and_toe = np.array([(-12, 20), (33, 20)])
    pivot = heel_and_toe[int(toe_down > 0)]
    target = np.array([CENTRE + forwards + pivot[0], GROUND - clear]) - turned(pivot, toe_down)
    reach = min(float(np.linalg.norm(target - hip)), THIGH + SHIN - 0.2)
    aim, splay = heading(hip, target), float(np.degrees(np.arccos(reach / (THIGH + SHIN))))
    foot = hip + turned((reach, 0), aim)
    return [hip, hip + turned((THIGH, 0), aim - splay), foot, foot + turned((32, 0), toe_down + TOE_DROP)]
