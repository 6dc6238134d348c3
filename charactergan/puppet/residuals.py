"""Residual textures: what the shared pictures miss in each drawing, and how much of it a pose gets."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from charactergan.core.canvas import Pixels
from charactergan.core.plane import Floats, Indices
from charactergan.puppet.raster import compiled

UNIT = 255 / 127  # in levels
DRAWINGS_MIXED = 3
LIKE_RANGE = 0.15  # in character sizes
NEGLIGIBLE = 0.03


@dataclass(frozen=True, eq=False)
class Residuals:
    """Both [drawing, height, width, 4] over the atlas, in UNITs; or of no drawing at all."""

    like: NDArray[np.int8]  # grain, shading and folds, which suit any like pose
    exact: NDArray[np.int8]  # what lies beside other parts, and would be their ghost in any other pose

    @classmethod
    def none(cls, atlas: Pixels) -> "Residuals":
        return cls(*np.zeros((2, 0, *atlas.shape), np.int8))

    def added(self, atlas: Pixels, tiles: Indices, distances: Floats, exactness: Floats) -> Pixels:
        """`tiles` [n, (left, top, width, height)] get them, by their `distances` [n, drawing].

        `exactness` [drawing] is 1 at a drawing's very pose.
        """
        nearness = _like_weights(distances)
        weights = np.stack([nearness, nearness * exactness])
        weights[weights < NEGLIGIBLE] = 0
        if not (len(self.like) and weights.any()):
            return atlas
        result = atlas.copy()
        target, like, exact = [each.reshape(*each.shape[:-2], -1) for each in (result, self.like, self.exact)]
        _add(target, like, exact, tiles, (weights * UNIT).astype(np.float32))
        return result


def _like_weights(distances: Floats) -> Floats:
    """A drawn pose gets all of its own, a far one next to none, and there is no jump between."""
    closeness = (LIKE_RANGE / (distances + 1e-5)) ** 1.5
    ranked = np.sort(np.hstack([np.zeros((len(closeness), DRAWINGS_MIXED)), closeness]), 1)
    closeness = (closeness - ranked[:, -DRAWINGS_MIXED - 1, None]).clip(min=0)
    return closeness / (closeness.sum(1, keepdims=True) + 1)


@compiled
def _add(atlas: np.ndarray, like: np.ndarray, exact: np.ndarray, tiles: Indices, weights: Floats) -> None:
    sums = np.empty(atlas.shape[1], np.float32)
    for tile in range(len(tiles)):
        first, count = 4 * tiles[tile, 0], 4 * tiles[tile, 2]
        for y in range(tiles[tile, 1], tiles[tile, 1] + tiles[tile, 3]):
            row = atlas[y, first : first + count]
            for x in range(count):
                sums[x] = row[x] + np.float32(0.5)
            for kind in range(2):
                for drawing in range(len(like)):
                    weight = weights[kind, tile, drawing]
                    if weight > 0:
                        residual = (exact if kind else like)[drawing, y, first : first + count]
                        for x in range(count):
                            sums[x] += weight * residual[x]
            for x in range(count):
                row[x] = np.int32(min(max(sums[x], np.float32(0)), np.float32(255)))


def residual_margin(size: float) -> int:
    """Pixels by which a residual may widen a part."""
    return 2 + int(size / 100)
