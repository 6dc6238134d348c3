"""Telling pixel art, which is scaled without blending, from painted art."""

import numpy as np

from charactergan.core.canvas import Pixels

MOST_COLOURS = 128
MOST_ALPHAS = 4  # besides none: enough for a shadow and a glow, too few for smooth edges


def is_pixel_art(pixels: Pixels, scale: float) -> bool:
    """Few colours and hard edges. It does not count if `scale` would drop pixels, which breaks lines."""
    codes = np.where(pixels[..., 3] > 0, np.ascontiguousarray(pixels).view("<u4")[..., 0], 0)
    colours = np.unique(codes[codes > 0])
    if len(colours) > MOST_COLOURS or len(np.unique(colours >> 24)) > MOST_ALPHAS:
        return False
    return scale >= 1 or scale * min(_block(codes), _block(codes.T)) >= 1 - 1e-6


def _block(codes: np.ndarray) -> float:
    """The height of the art's own pixels, which is more than 1 if it has been enlarged."""
    edges = np.flatnonzero((codes[1:] != codes[:-1]).any(1))
    return float(np.gcd.reduce(np.diff(edges))) if len(edges) > 1 else np.inf
