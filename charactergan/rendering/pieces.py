"""The separate pieces of a mask."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median_high

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from charactergan.core.canvas import Pixels
from charactergan.core.plane import as_pairs
from charactergan.model.model import Model

SOLID = 128
SPECK = 0.0005  # a piece under this share of the character's area does not count


def labelled_pieces(pixels: Pixels) -> tuple[int, NDArray[np.int32]]:
    """How many there are, specks included, and each pixel's: 0 for the background, the pieces from 1."""
    solid = cv2.threshold(cv2.extractChannel(pixels, 3), SOLID - 1, 1, cv2.THRESH_BINARY)[1]
    count, labels = cv2.connectedComponents(solid)
    return count - 1, np.asarray(labels, np.int32)


def count_pieces(pixels: Pixels, size: float) -> int:
    """At least one. `size` is `Segments.size`."""
    areas = np.bincount(labelled_pieces(pixels)[1].ravel())[1:]
    return max(int((areas >= SPECK * size**2).sum()), 1)


@dataclass(frozen=True, eq=False)
class Cohesion:
    """How most drawings hang together. One with a loose piece does not make the character a loose one."""

    pieces: int
    joined: NDArray[np.bool_]  # [keypoint, keypoint], the pairs that are on one piece


def cohesion_of(model: Model) -> Cohesion:
    if model.info.pieces == 1:
        return Cohesion(1, np.ones((model.drawn.shape[1],) * 2, bool))
    counts, homes = [], []
    for pixels, points in zip(drawings_of(model), model.drawn, strict=True):
        counts.append(count_pieces(pixels, model.size))
        nearest = cv2.distanceTransformWithLabels((pixels[..., 3] < SOLID).astype(np.uint8), cv2.DIST_L2, 3)[
            1
        ]
        x, y = as_pairs(points).astype(int).clip(0, np.array(nearest.shape[::-1]) - 1).T
        homes.append(nearest[y, x])
    return Cohesion(median_high(counts), np.mean([home == home[:, None] for home in homes], 0) > 0.5)


def drawings_of(model: Model) -> Iterator[Pixels]:
    return (np.asarray(Image.open(io.BytesIO(picture), formats=["PNG"])) for picture in model.pictures)
