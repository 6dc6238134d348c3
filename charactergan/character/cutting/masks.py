"""Morphology that several steps of a cut-out need."""

import cv2
import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Colours = NDArray[np.float32]  # [..., channel], in levels of 255


def disc(radius: int) -> NDArray[np.uint8]:
    """The pixels within `radius` of the middle; for 1, the middle and its four neighbours."""
    offsets = np.arange(-radius, radius + 1)
    return (np.hypot(offsets, offsets[:, None]) < radius + 0.3).astype(np.uint8)


def distance_to(mask: Mask) -> NDArray[np.float32]:
    return np.asarray(cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 5), np.float32)


def nearest_labels(labels: NDArray) -> tuple[NDArray, NDArray]:
    """For each pixel, the distance to the nearest that is not 0, and its label."""
    distances, nearest = cv2.distanceTransformWithLabels(
        (labels == 0).view(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    return distances, labels[labels > 0][nearest - 1]


def pieces_of(mask: Mask) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each pixel's piece, or 0, and each piece's left, top, width, height and area. Piece 0 has none."""
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(np.ascontiguousarray(mask).view(np.uint8))
    stats[0] = 0
    return np.asarray(pieces, np.int32), np.asarray(stats, np.int32)


def without_holes(mask: Mask) -> Mask:
    bare = cv2.connectedComponents(np.pad(~mask, 1, constant_values=True).view(np.uint8), connectivity=4)[1]
    return bare[1:-1, 1:-1] != bare[0, 0]


def rim_of(region: Mask) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The rows and columns of a convex region's outermost pixels, in order."""
    outlines = cv2.findContours(region.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    columns, rows = max(outlines, key=len)[:, 0].T
    return rows, columns


def reduced(picture: NDArray, side: int) -> NDArray:
    """At most `side` pixels a side. A mask keeps every pixel that is partly set."""
    if (scale := side / max(picture.shape[:2])) >= 1:
        return picture
    size = [max(round(length * scale), 1) for length in picture.shape[1::-1]]
    if picture.dtype == bool:
        return cv2.resize(picture * np.uint8(255), size, interpolation=cv2.INTER_AREA) > 0
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def enlarged(picture: NDArray, like: NDArray) -> NDArray:
    if picture.dtype == bool:
        return enlarged(picture * np.uint8(255), like) > 127
    return cv2.resize(picture, like.shape[1::-1], interpolation=cv2.INTER_LINEAR)


def inpainted(image: Colours, known: Mask) -> Colours:
    """The unknown pixels filled smoothly from the known, by push-pull interpolation."""

    def filled(sums: NDArray, weights: NDArray) -> Colours:
        if weights.min() > 0 or max(weights.shape) == 1:
            return sums / weights[..., None].clip(1e-20)
        coarse = enlarged(filled(cv2.pyrDown(sums), cv2.pyrDown(weights)), sums)
        trust = (4 * weights).clip(0, 1)[..., None]
        return trust * sums / weights[..., None].clip(1e-20) + (1 - trust) * coarse

    return filled(image * known[..., None], known.astype(np.float32))
