"""The separate pieces of a mask."""

import cv2
import numpy as np
from numpy.typing import NDArray

from charactergan.character.canvas import Pixels

SOLID = 128
SPECK = 0.0005  # a piece under this share of the character's area does not count


def labelled_pieces(pixels: Pixels) -> tuple[int, NDArray[np.int32]]:
    """How many there are, specks included, and each pixel's: 0 for the background, the pieces from 1."""
    solid = cv2.threshold(cv2.extractChannel(pixels, 3), SOLID - 1, 1, cv2.THRESH_BINARY)[1]
    count, labels = cv2.connectedComponents(solid)
    return count - 1, np.asarray(labels, np.int32)


def count_pieces(pixels: Pixels, size: float) -> int:
    """At least one. `size` is `Parts.size`."""
    areas = np.bincount(labelled_pieces(pixels)[1].ravel())[1:]
    return max(int((areas >= SPECK * size**2).sum()), 1)
