"""Adam on the atlas, with what decides between atlases that give the drawings equally well.

The weights are relative to a gradient of about one on a texel that every drawing shows.
"""

import numpy as np

from charactergan.core.plane import Floats, Indices
from charactergan.puppet.layout import BORDER, Layout
from charactergan.puppet.raster import compiled

RATE, WARM_UP = 0.04, 5
MOMENTUM, MEMORY = 0.8, 0.95
HESITATION = 0.01  # keeps texels that are hardly seen from moving as fast as the rest
STAYING = 0.03  # a texel keeps the side of opaque or clear that it starts on
HALF_TRANSPARENCY = 0.04
ROUGH_COLOUR, ROUGH_ALPHA = 0.01, 0.03
DIFFERING = 0.03  # a variant differs from its part's first picture only where the drawings insist


class TextureOptimiser:
    def __init__(self, atlas: Floats, layout: Layout, tile_parts: Indices) -> None:
        """It changes `atlas` in place."""
        self._atlas, self._windows, self._tile_parts = atlas, layout.windows, tile_parts
        self._opacity_cost = np.full(atlas.shape[:2], np.inf, np.float32)
        for window in layout.windows:
            inner = (slice(BORDER, -BORDER),) * 2
            self._opacity_cost[window][inner] = STAYING * (1 - 2 * atlas[window][inner][..., 3])
        self._interior, self._opacity_cost = np.isfinite(self._opacity_cost), self._opacity_cost.clip(max=1)
        self._moments, self._count = np.zeros((2, *atlas.shape), np.float32), 0

    def step(self, gradient: Floats, boldness: float) -> None:
        atlas, windows = self._atlas, self._windows
        for tile, part in enumerate(self._tile_parts):
            if tile != part:
                pull = ((atlas[windows[tile]] - atlas[windows[part]]) * 10).clip(-1, 1) * DIFFERING
                gradient[windows[tile]] += pull
                gradient[windows[part]] -= pull
        self._count += 1
        rate = RATE * min(boldness, self._count / WARM_UP) / (1 - MOMENTUM**self._count)
        _add_priors(gradient, atlas, self._opacity_cost)
        means, squares = self._moments.reshape(2, -1)
        _adam(atlas.ravel(), gradient.ravel(), means, squares, rate, 1 - MEMORY**self._count)
        atlas[..., 3] *= self._interior


@compiled
def _add_priors(gradient: Floats, atlas: Floats, opacity_cost: Floats) -> None:
    for y in range(len(atlas) - 1):
        for x in range(atlas.shape[1] - 1):
            gradient[y, x, 3] += opacity_cost[y, x] + HALF_TRANSPARENCY * (1 - 2 * atlas[y, x, 3])
            for channel in range(4):
                weight, own = ROUGH_ALPHA if channel == 3 else ROUGH_COLOUR, atlas[y, x, channel]
                down = weight * min(max(10 * (atlas[y + 1, x, channel] - own), -1), 1)
                across = weight * min(max(10 * (atlas[y, x + 1, channel] - own), -1), 1)
                gradient[y, x, channel] -= down + across
                gradient[y + 1, x, channel] += down
                gradient[y, x + 1, channel] += across


@compiled
def _adam(values: Floats, gradient: Floats, means: Floats, squares: Floats, rate: float, bias: float) -> None:
    for at in range(len(values)):
        means[at] = MOMENTUM * means[at] + (1 - MOMENTUM) * gradient[at]
        squares[at] = MEMORY * squares[at] + (1 - MEMORY) * gradient[at] ** 2
        values[at] = min(
            max(values[at] - rate * means[at] / (np.sqrt(squares[at] / bias) + HESITATION), 0), 1
        )
