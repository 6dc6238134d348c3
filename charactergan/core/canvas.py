"""Rectangles of whole pixels, in the drawings' coordinates."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]  # [height, width, 4], sRGB with straight alpha, top row first


@dataclass(frozen=True)
class Canvas:
    left: int
    top: int
    width: int
    height: int

    @classmethod
    def of(cls, picture: np.ndarray) -> "Canvas":
        """What a picture or a mask covers, from its own top left corner."""
        return cls(0, 0, picture.shape[1], picture.shape[0])

    @classmethod
    def around(cls, points: NDArray[np.floating]) -> "Canvas":
        """The least rectangle that holds `points` [n, 2]."""
        first, last = np.floor(points.min(0)).astype(int), np.floor(points.max(0)).astype(int)
        return cls(*first.tolist(), *(last - first + 1).tolist())

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    def holds(self, other: "Canvas") -> bool:
        return union([self, other]) == self

    def moved(self, right: int, down: int) -> "Canvas":
        return Canvas(self.left + right, self.top + down, self.width, self.height)

    def grown(self, margin: int) -> "Canvas":
        return Canvas(
            self.left - margin, self.top - margin, self.width + 2 * margin, self.height + 2 * margin
        )

    def snapped(self, step: int) -> "Canvas":
        """Grown until every edge is a multiple of `step`."""
        left, top = self.left // step * step, self.top // step * step
        return Canvas(left, top, -((left - self.right) // step) * step, -((top - self.bottom) // step) * step)

    def in_samples(self, step: int) -> "Canvas":
        """What holds it in a picture whose samples are `step` pixels apart."""
        return Canvas(*(length // step for length in astuple(self.snapped(step))))

    def flipped(self) -> "Canvas":
        """The mirror image about x = 0."""
        return Canvas(-self.right, self.top, self.width, self.height)

    def overlap(self, other: "Canvas") -> "Canvas":
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Canvas(left, top, max(right - left, 0), max(bottom - top, 0))

    def slices_in(self, outer: "Canvas") -> tuple[slice, slice]:
        """The rows and columns of this rectangle in a picture that covers `outer`."""
        left, top = self.left - outer.left, self.top - outer.top
        return slice(top, top + self.height), slice(left, left + self.width)


def union(canvases: Iterable[Canvas]) -> Canvas:
    lefts, tops, rights, bottoms = zip(*((c.left, c.top, c.right, c.bottom) for c in canvases), strict=True)
    return Canvas(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


def reframed(pixels: Pixels, source: Canvas, target: Canvas) -> Pixels:
    """A picture that covers `source`, cropped and padded with transparency to cover `target`."""
    result = np.zeros((target.height, target.width, *pixels.shape[2:]), np.uint8)
    shared = source.overlap(target)
    if shared.width and shared.height:
        result[shared.slices_in(target)] = pixels[shared.slices_in(source)]
    return result
