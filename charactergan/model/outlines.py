"""The rectangle that posed parts take up, found from points around each tile."""

import cv2
import numpy as np

from charactergan.core.canvas import Canvas
from charactergan.core.plane import Floats, as_pairs
from charactergan.model.atlas import Atlas
from charactergan.model.parts import Indices
from charactergan.model.warp import BEND_GRID, Warp

POINTS = 48  # on the convex hull, and as many evenly along the outline
# A bend is read where it ends rather than where it starts, so it may be this much weaker or stronger.
DOUBT = np.array([0.6, 1.3], np.float32)[:, None, None, None]


class Outlines:
    def __init__(self, atlas: Atlas, seen: np.ndarray, reach: Floats) -> None:
        """`seen` is a mask over the atlas, and `reach` [tile, 4] that of each tile's part."""
        points = []
        for tile, window in enumerate(atlas.windows):
            outline = as_pairs(atlas.outline(tile, seen[window])).astype(np.float32)
            lines = cv2.convexHull(outline)[:, 0], outline
            points.append(
                np.vstack([line[np.linspace(0, len(line) - 1, POINTS).astype(int)] for line in lines])
            )
        self._points = np.array(points).swapaxes(1, 2).copy()  # [tile, 2, point]
        low, high = reach[:, :2, None], reach[:, 2:, None]
        on_grid = ((self._points - low) / (high - low)).clip(0, 1) * (BEND_GRID - 1)
        nodes = np.arange(BEND_GRID, dtype=np.float32)[:, None]
        self._weights = (1 - np.abs(on_grid[:, :, None] - nodes)).clip(min=0)  # [tile, 2, node, point]

    def box(self, warp: Warp, tiles: Indices) -> Canvas:
        affine, weights = warp.affine[0].numpy(), self._weights[tiles]
        bends = (warp.bends[0].numpy() @ weights[:, :1] * weights[:, 1:]).sum(2)
        local = self._points[tiles] - affine[:, 2, :, None] - DOUBT * bends
        seen = np.linalg.inv(affine[:, :2]).swapaxes(1, 2) @ local
        return Canvas.around(np.array([seen.min((0, 1, 3)), seen.max((0, 1, 3))]))
