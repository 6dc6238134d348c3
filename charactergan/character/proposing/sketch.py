"""Small copies of drawings, all at one scale with the figure in the middle. Points are x + iy."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from charactergan.core.canvas import Pixels

Spots = NDArray[np.complex128]
Picture = NDArray[np.float32]  # [SIDE, SIDE, 4], premultiplied, 0 to 255

SIDE = 224
FIGURE_SIDE = 48  # of a square with the figure's area
LONGEST_FIGURE = 150
GRID: Spots = np.add.outer(1j * np.arange(SIDE), np.arange(SIDE))


@dataclass(frozen=True, eq=False)
class Sketch:
    picture: Picture
    scale: float
    shift: complex  # the drawing's point p is here at p * scale + shift

    @classmethod
    def of(cls, pixels: Pixels, scale: float) -> "Sketch":
        premultiplied = cv2.cvtColor(pixels, cv2.COLOR_RGBA2mRGBA).astype(np.float32)
        small = cv2.resize(premultiplied, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        moments = cv2.moments(small[..., 3])
        x, y = (round(SIDE / 2 - moments[axis] / max(moments["m00"], 1)) for axis in ("m10", "m01"))
        picture = cv2.warpAffine(small, np.array([[1.0, 0, x], [0, 1, y]]), (SIDE, SIDE))
        return cls(np.asarray(picture, np.float32), scale, complex(x - 0.5, y - 0.5))

    @property
    def figure(self) -> NDArray[np.bool_]:
        return self.picture[..., 3] > 127

    def looks(self) -> NDArray[np.float32]:
        """[pixel of the figure, 4]: its Lab colour, and how much of a line it is."""
        alpha = self.picture[..., 3]
        lab = cv2.cvtColor((self.picture[..., :3] / alpha[..., None].clip(1)).clip(0, 1), cv2.COLOR_RGB2Lab)
        around = cv2.GaussianBlur(lab[..., 0] * alpha, (0, 0), 1.2) / cv2.GaussianBlur(
            alpha, (0, 0), 1.2
        ).clip(1)
        return np.dstack([lab, 2 * (lab[..., 0] - around)])[self.figure].astype(np.float32)


def scale_for(pixels: Pixels) -> float:
    figure = (pixels[..., 3] > 127).view(np.uint8)
    longest = max(*cv2.boundingRect(figure)[2:], 1)
    return min(
        FIGURE_SIDE / max(np.sqrt(np.count_nonzero(figure)), FIGURE_SIDE / 4), LONGEST_FIGURE / longest
    )


def pixel_at(spots: Spots) -> tuple[NDArray[np.int_], NDArray[np.int_]]:
    """The rows and columns nearest to the spots."""
    return spots.imag.round().astype(int).clip(0, SIDE - 1), spots.real.round().astype(int).clip(0, SIDE - 1)


def flow(source: Picture, target: Picture) -> tuple[Spots, NDArray[np.float32]]:
    """For each pixel of `source`, how far it moves to be in `target`, and how unlike it is there."""
    greys = [(p @ np.array([0.2, 0.2, 0.2, 0.4], np.float32)).astype(np.uint8) for p in (source, target)]
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    finder.setFinestScale(0)
    moves = finder.calc(greys[0], greys[1], np.zeros((SIDE, SIDE, 2), np.float32)) @ np.array([1, 1j])
    ends = (GRID + moves).astype(np.complex64)
    return moves, np.abs(cv2.remap(target, ends.real, ends.imag, cv2.INTER_LINEAR) - source).mean(axis=2)
