"""What is drawn over a character: its skeleton, limbs that are far from every drawing, and corrections."""

from dataclasses import dataclass

import numpy as np

from charactergan.core.pose import Points, Pose
from charactergan.core.skeleton import Skeleton
from charactergan.model.info import ModelInfo
from charactergan.rendering.frame import Frame

from ..rig.layer_colours import layer_colour

FAR = 1.0  # the novelty from which a limb is tinted
NOTICEABLE = 0.5  # pixels that the correction must move a keypoint to be marked
TINT, CORRECTION = (1.0, 0.45, 0.0), (1.0, 0.1, 0.1, 1.0)


@dataclass(frozen=True, eq=False)
class Stroke:
    """A line between two points, or a dot if they are the same."""

    ends: Points
    colour: tuple[float, float, float, float]
    width: float  # in pixels of the screen


def skeleton_strokes(skeleton: Skeleton, pose: Pose) -> list[Stroke]:
    def stroke(a: int, b: int, alpha: float, width: float) -> Stroke:
        return Stroke(pose.points[[a, b]], (*layer_colour(max(pose.layers[a], pose.layers[b])), alpha), width)

    shown = ~pose.hidden
    lines = [stroke(a, b, 0.6, 2) for a, b in skeleton.bones if shown[a] and shown[b]]
    return lines + [stroke(keypoint, keypoint, 1, 9) for keypoint in np.flatnonzero(shown).tolist()]


def tints(info: ModelInfo) -> bool:
    """Every pose is unlike a character's only drawing, so saying so would tell nothing."""
    return len(info.poses) > 1


def far_keypoints(frame: Frame) -> list[int]:
    return [k for k, novelty in enumerate(frame.novelty) if novelty > FAR and not frame.pose.hidden[k]]


def tint_strokes(skeleton: Skeleton, frame: Frame) -> list[Stroke]:
    far, hidden = far_keypoints(frame), frame.pose.hidden
    limbs = [(a, b) for a, b in skeleton.bones if (a in far and b in far) and not (hidden[a] or hidden[b])]
    return [Stroke(frame.pose.points[[a, b]], (*TINT, 0.45), 22) for a, b in limbs + [(k, k) for k in far]]


def corrected_keypoints(asked: Pose, frame: Frame) -> list[int]:
    moves = np.linalg.norm(np.nan_to_num(frame.pose.points - asked.points), axis=1)
    return np.flatnonzero(moves > NOTICEABLE).tolist()


def correction_strokes(asked: Pose, frame: Frame) -> list[Stroke]:
    ends = [(asked.points[k], frame.pose.points[k]) for k in corrected_keypoints(asked, frame)]
    lines = [Stroke(np.array([start, end]), CORRECTION, 2) for start, end in ends]
    return lines + [Stroke(np.array([end, end]), CORRECTION, 9) for _, end in ends]
