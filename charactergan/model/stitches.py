"""Keeping seams shut. Each part is posed by itself, so neighbours are bent until their shared edge meets."""

from dataclasses import dataclass

import numpy as np

from charactergan.core.plane import Complex, Floats, as_pairs
from charactergan.model.likeness import matern
from charactergan.model.parts import Indices
from charactergan.model.warp import BEND_GRID

PASSES = 3  # closing one seam may open the next
# In character sizes.
WIDTH = 0.15  # how far a pull bends the part
BREAKING = 0.12  # beyond this gap a stitch lets go, rather than smear the parts


@dataclass(frozen=True, eq=False)
class Stitches:
    """A stitch is a point that two parts share in every drawing."""

    between: Indices  # [side, stitch], the two parts
    places: Complex  # [side, stitch, drawing], in each part's frame before its bend
    give: Floats  # [side, stitch], the share of a gap that each side closes
    looseness: Floats  # [stitch]; at 1 it pulls half as hard


class Stitcher:
    """Arrays are [part, end, ...]: the ends of the stitches on each part, and idle ones to fill the row."""

    def __init__(self, stitches: Stitches, reach: Floats, size: float) -> None:
        parts, places = stitches.between.ravel(), np.concatenate(stitches.places)
        shape = len(reach), np.bincount(parts, minlength=1).max()
        self._breaking = BREAKING * size
        self._places = np.zeros((*shape, 2, places.shape[1]), np.float32)
        self._give = np.zeros(shape, np.float32)
        # How a pull at an end bends its part, and how that bend moves the part's ends.
        self._influence = np.zeros((*shape, BEND_GRID**2), np.float32)
        self._response = np.zeros((*shape, shape[1]), np.float32)
        numbers = np.zeros(len(parts), np.intp)
        for part, (left, top, right, bottom) in enumerate(reach):
            own = np.flatnonzero(parts == part)
            used = slice(len(own))
            numbers[own] = part * shape[1] + np.arange(len(own))
            self._places[part, used] = as_pairs(places[own]).swapaxes(1, 2)
            self._give[part, used] = stitches.give.ravel()[own]
            grid = np.linspace(left, right, BEND_GRID) + 1j * np.linspace(top, bottom, BEND_GRID)[:, None]
            at = places[own].mean(1)
            among, to_grid = (matern(np.abs(at[:, None] - to) / (WIDTH * size)) for to in (at, grid.ravel()))
            inverse = np.linalg.inv(among + np.diag(np.tile(stitches.looseness, 2)[own]))
            self._influence[part, used], self._response[part, used, used] = inverse @ to_grid, among @ inverse
        self._other_end = np.zeros(shape, np.intp)
        self._other_end.flat[numbers] = np.roll(numbers, len(stitches.looseness))

    def bends(self, affine: Floats, weights: Floats) -> Floats:
        """[part, 2, bend grid point] that close the gaps, for parts at `affine`, mixed by `weights`."""
        affine, weights = affine.astype(np.float32), weights.astype(np.float32)
        forward, back = affine[:, :2], np.linalg.inv(affine[:, :2])
        places = self._places.reshape(len(affine), -1, weights.shape[1]) @ weights[..., None]
        ends = places.reshape(len(affine), -1, 2) - affine[:, 2:]
        pulls = np.zeros_like(ends)
        for step in range(PASSES):
            seen = (ends - self._response @ pulls if step else ends) @ back
            gaps = seen - seen.reshape(-1, 2).take(self._other_end, 0)
            if step == 0:
                squared = gaps[..., 0] ** 2 + gaps[..., 1] ** 2
                holding = (self._give / (1 + (squared / self._breaking**2) ** 2))[..., None]
            pulls += (gaps * holding) @ forward
        return pulls.swapaxes(1, 2) @ self._influence
