"""Keeping seams shut. Each part is posed by itself, so neighbours are bent until their shared edge meets."""

from dataclasses import dataclass

import numpy as np

from charactergan.model.likeness import matern
from charactergan.model.parts import Indices
from charactergan.model.warp import BEND_GRID
from charactergan.plane import Complex, Floats, as_pairs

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
    """Arrays run over the stitches' ends: all first sides, then all second."""

    def __init__(self, stitches: Stitches, reach: Floats, size: float) -> None:
        self._parts, self._places = stitches.between.ravel(), np.concatenate(stitches.places)
        self._give, self._breaking = stitches.give.ravel(), BREAKING * size
        self._other_end = np.roll(np.arange(len(self._parts)), len(stitches.looseness))
        self._owners = np.arange(len(reach))[:, None] == self._parts
        # How a pull at an end bends its part, and how that bend moves every end.
        self._influence = np.zeros((len(self._parts), BEND_GRID**2), np.float32)
        self._response = np.zeros((len(self._parts),) * 2, np.float32)
        for own, (left, top, right, bottom) in zip(self._owners, reach, strict=True):
            grid = np.linspace(left, right, BEND_GRID) + 1j * np.linspace(top, bottom, BEND_GRID)[:, None]
            at = self._places[own].mean(1)
            among, to_grid = (matern(np.abs(at[:, None] - to) / (WIDTH * size)) for to in (at, grid.ravel()))
            inverse = np.linalg.inv(among + np.diag(np.tile(stitches.looseness, 2)[own]))
            self._influence[own], self._response[np.ix_(own, own)] = inverse @ to_grid, among @ inverse

    def bends(self, affine: Floats, weights: Floats) -> Floats:
        """[part, 2, bend grid point] that close the gaps, for parts at `affine`, mixed by `weights`."""
        forward, back = affine[self._parts, :2], np.linalg.inv(affine[:, :2])[self._parts]
        ends = as_pairs((self._places * weights[self._parts]).sum(1)) - affine[self._parts, 2]
        pulls = np.zeros(ends.shape, np.float32)
        for step in range(PASSES):
            seen = _times(ends - self._response @ pulls if step else ends, back)
            gaps = seen - seen[self._other_end]
            if step == 0:
                holding = self._give / (1 + ((gaps**2).sum(1) / self._breaking**2) ** 2)
            pulls += _times(gaps * holding[:, None], forward)
        per_part = (self._owners[:, None] * pulls.T).reshape(2 * len(affine), -1)
        return (per_part @ self._influence).reshape(len(affine), 2, -1)


def _times(vectors: Floats, matrices: Floats) -> Floats:
    return vectors[:, :1] * matrices[:, 0] + vectors[:, 1:] * matrices[:, 1]
