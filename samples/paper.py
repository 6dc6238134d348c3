"""Cel painting: flat colour inside an ink line, with a shaded side."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from charactergan.core.canvas import Pixels
from charactergan.core.pose import Points
from samples.shapes import Shape, tube

Colour = tuple[int, int, int]
Mask = NDArray[np.uint8]

SIDE = 512  # shapes are given on a square of this side, whatever the picture's size
LINE = 2.7
TO_LIGHT = np.array([0.72, -0.69])
SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class Paint:
    colour: Colour
    ink: Colour
    shade: tuple[float, float, float]  # multiplies the colour on the side away from the light


class Paper:
    """Painted oversize with hard edges; shrinking it does the antialiasing."""

    def __init__(self, size: int) -> None:
        self.size = size
        side = size * min(8, max(3, math.ceil(2048 / size)))
        self.scale = side / SIDE
        self.pixels = np.zeros((side, side, 4), np.uint8)
        self.corner = np.zeros(2, np.int32)  # of `pixels`, which is a patch while a part is being painted

    def picture(self) -> Pixels:
        shrunk = cv2.resize(self.pixels, (self.size, self.size), interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.cvtColor(shrunk, cv2.COLOR_mRGBA2RGBA), np.uint8)

    def fill(self, colour: Colour, *shape: Points) -> None:
        self._fill(self.pixels, list(shape), (*colour, 255))

    def stroke(self, colour: Colour, curve: Points, radii: ArrayLike = (0.6, 1.2, 1.2, 0.6)) -> None:
        self.fill(colour, *tube(curve, radii))

    def tint(self, factors: tuple[float, float, float], *shape: Points) -> None:
        self._tint(factors, self._mask(list(shape)))

    def piece(
        self, paint: Paint, *shape: Points, depth: float, line: float = LINE, inked_from: int = 0
    ) -> None:
        with self.part(paint, *shape, depth=depth, line=line, inked_from=inked_from):
            pass

    @contextmanager
    def part(
        self, paint: Paint, *shape: Points, depth: float = 6, line: float = LINE, inked_from: int = 0
    ) -> Iterator[None]:
        """Paint `shape`. What the block paints is clipped to it, and shaded `depth` deep with it.

        Polygons before `inked_from` get no outline, so that a limb can grow out of the body.
        """
        for polygon in shape[inked_from:] if line else ():
            # The line is a little heavier away from the light, as an inker's is.
            outline = self._fixed(polygon - 0.15 * line * TO_LIGHT)
            width = max(1, round(2 * line * self.scale) - 1)
            cv2.polylines(self.pixels, [outline], True, (*paint.ink, 255), width, cv2.LINE_8, SUBPIXEL_BITS)
        with self._clipped(list(shape)) as mask:
            self.fill(paint.colour, *shape)
            yield
            self._tint(paint.shade, mask & ~self._mask([polygon + depth * TO_LIGHT for polygon in shape]))

    @contextmanager
    def _clipped(self, shape: Shape) -> Iterator[Mask]:
        whole, corner = self.pixels, self.corner
        points = np.vstack(shape) * self.scale - corner
        limit = np.array(whole.shape[1::-1])
        low = np.clip(points.min(0) - 2, 0, limit - 1).astype(np.int32)
        high = np.clip(points.max(0) + 2, low + 1, limit).astype(np.int32)
        window = whole[low[1] : high[1], low[0] : high[0]]
        self.pixels, self.corner = window.copy(), corner + low
        mask = self._mask(shape)
        yield mask
        cv2.copyTo(self.pixels, mask, window)
        self.pixels, self.corner = whole, corner

    def _tint(self, factors: tuple[float, float, float], mask: Mask) -> None:
        cv2.copyTo(cv2.transform(self.pixels, np.diag([*factors, 1])), mask, self.pixels)

    def _mask(self, shape: Shape) -> Mask:
        mask = np.zeros(self.pixels.shape[:2], np.uint8)
        self._fill(mask, shape, (255,))
        return mask

    def _fill(self, target: NDArray[np.uint8], shape: Shape, value: tuple[int, ...]) -> None:
        for polygon in shape:  # one by one, or their overlaps would be holes
            cv2.fillPoly(target, [self._fixed(polygon)], value, cv2.LINE_8, SUBPIXEL_BITS)

    def _fixed(self, polygon: Points) -> NDArray[np.int32]:
        return ((polygon * self.scale - (self.corner + 0.5)) * 2**SUBPIXEL_BITS).astype(np.int32)
