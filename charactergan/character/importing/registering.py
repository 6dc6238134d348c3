"""Where an earlier drawing's figure lies in its repainting, which may have been moved or resized."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from charactergan.character.character import Drawing
from charactergan.character.cutting.masks import distance_to
from charactergan.character.proposals import propose_points
from charactergan.core.canvas import Pixels
from charactergan.core.masks import extent, overlap
from charactergan.core.pose import Points, Pose
from charactergan.core.skeleton import Skeleton

WORTH_MOVING = 0.01  # what a move must add to the overlap
WORTH_SCALING = 0.1
OFF = 0.01  # of the figure's longer side


@dataclass(frozen=True, eq=False)
class Registration:
    scale: float
    shift: tuple[float, float]
    overlap: float  # of the two outlines once they are registered, 0 to 1
    earlier: Pixels
    later: Pixels

    def applied(self, pose: Pose, skeleton: Skeleton) -> Pose:
        """The pose on the repainting. Keypoints that a moved limb has left behind are proposed anew."""
        points = (pose.points * self.scale + self.shift).round(2)
        stranded = _is_off(points, self.later) & ~_is_off(pose.points, self.earlier)
        if stranded.any():
            resized = np.asarray(cv2.resize(self.earlier, None, fx=self.scale, fy=self.scale), np.uint8)
            known = Drawing("", resized, replace(pose.with_points(pose.points * self.scale), mirrored=False))
            points[stranded] = propose_points(skeleton, [known], self.later)[stranded]
        return pose.with_points(points)


def register(earlier: Pixels, later: Pixels) -> Registration:
    shape = np.maximum(earlier.shape[:2], later.shape[:2])
    old, new = (
        np.pad(each[..., 3], [(0, more) for more in shape - each.shape[:2]]).astype(np.float32) / 255
        for each in (earlier, later)
    )

    def tried(scale: float, shift: np.ndarray) -> Registration:
        matrix = np.column_stack([np.eye(2) * scale, shift + (scale - 1) / 2])
        moved = cv2.warpAffine(old, matrix, old.shape[::-1])
        shared = overlap(moved > 0.5, new > 0.5)
        return Registration(scale, (float(shift[0]), float(shift[1])), shared, earlier, later)

    best = tried(1, np.zeros(2))
    if best.overlap > 1 - WORTH_MOVING or not (old.any() and new.any()):
        return best
    # The correlation finds what stayed the same, but only up to whole turns of the canvas.
    scale, (before, after) = float(np.sqrt(new.sum() / old.sum())), map(_centre, (old, new))
    size = np.array([cv2.getOptimalDFTSize(side) for side in old.shape[::-1]])
    found = np.array(cv2.phaseCorrelate(old, new)[0])
    moved = tried(1, np.rint(found + size * np.rint((after - before - found) / size)))
    best = moved if moved.overlap > best.overlap + WORTH_MOVING else best
    scaled = tried(scale, after - scale * before)
    return scaled if scaled.overlap > max(best.overlap + WORTH_SCALING, 0.9) else best


def _is_off(points: Points, pixels: Pixels) -> np.ndarray:
    figure = pixels[..., 3] > 25
    xs, ys = np.nan_to_num(points).clip(0, np.array(figure.shape[::-1]) - 1).astype(int).T
    return (distance_to(figure)[ys, xs] > max(OFF * extent(figure), 1.5)) & ~np.isnan(points[:, 0])


def _centre(alpha: np.ndarray) -> np.ndarray:
    moments = cv2.moments(alpha)
    return np.array([moments["m10"], moments["m01"]]) / moments["m00"] + 0.5
