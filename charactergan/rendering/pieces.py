"""The separate pieces of a mask."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from charactergan.character.canvas import Pixels

SOLID = 128


@dataclass(frozen=True, eq=False)
class Pieces:
    labels: NDArray[np.int32]  # [height, width]; 0 is the background, the pieces count from 1
    count: int

    def largest_first(self) -> list[int]:
        return (np.argsort(-np.bincount(self.labels.ravel())[1:], kind="stable") + 1).tolist()


def pieces_of(pixels: Pixels) -> Pieces:
    solid = cv2.threshold(cv2.extractChannel(pixels, 3), SOLID - 1, 1, cv2.THRESH_BINARY)[1]
    count, labels = cv2.connectedComponents(solid)
    return Pieces(np.asarray(labels, np.int32), count - 1)
