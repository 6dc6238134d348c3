"""Boxes, distances and pieces of masks."""

import cv2
import numpy as np

from charactergan.core.canvas import Canvas
from charactergan.core.plane import Flags, Floats


def distance_to(mask: Flags) -> Floats:
    return cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE).clip(max=1e6)


def near(mask: Flags, distance: float) -> Flags:
    return distance_to(mask) <= distance


def joined_to(seeds: Flags, mask: Flags) -> Flags:
    """The pieces of `mask` that hold a seed."""
    labels = cv2.connectedComponents(mask.view(np.uint8))[1]
    return mask & np.isin(labels, labels[seeds & mask])


def spread(values: np.ndarray, known: Flags) -> np.ndarray:
    """`values` [height, width, ...] with the nearest known one at each pixel."""
    if known.all() or not known.any():
        return values.copy()
    unknown = (~known).view(np.uint8)
    nearest = cv2.distanceTransformWithLabels(unknown, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL)[1]
    return values[known][np.asarray(nearest, np.intp) - 1]


def subsampled(labels: np.ndarray, step: int) -> np.ndarray:
    """The middle of each square of that side, for the squares that `alpha.reduced` has."""
    height, width = labels.shape
    return np.pad(labels, ((0, -height % step), (0, -width % step)), "edge")[
        step // 2 :: step, step // 2 :: step
    ]


def box_of(mask: np.ndarray) -> Canvas:
    """Around what is set in a mask or in one channel of a picture. Empty if nothing is."""
    return Canvas(*cv2.boundingRect(np.ascontiguousarray(mask).view(np.uint8)))


def extent(mask: np.ndarray) -> int:
    """The longer side of its box."""
    box = box_of(mask)
    return max(box.width, box.height)


def overlap(first: np.ndarray, second: np.ndarray) -> float:
    """Of two masks: the share of their union that they have in common."""
    return int(np.count_nonzero(first & second)) / max(int(np.count_nonzero(first | second)), 1)
