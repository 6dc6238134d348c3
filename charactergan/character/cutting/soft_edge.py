"""Unmixing the backdrop from the pixels along a figure's edge."""

import cv2
import numpy as np
from numpy.typing import NDArray

from charactergan.character.cutting.backdrop import BOLD, Paint, without_specks
from charactergan.character.cutting.masks import Mask, disc
from charactergan.core.canvas import Pixels

WIDEST_EDGE = 8
FAINT = 0.4  # of the paint next to it
FAINTEST_ALPHA = 0.05
PINHOLE = 60  # levels fainter than the paint around it
SQUARE = np.ones((3, 3), np.uint8)


def with_soft_edge(paint: Paint, figure: Mask) -> Pixels:
    """The figure with straight alpha. Over the backdrop it gives the picture again, less the noise."""
    solid = without_specks(figure, figure) if paint.is_mended else _peeled(paint, figure)
    # Ring 0 is just outside the solid figure, ring 1 is its outermost pixels, and so on inwards.
    rings = cv2.distanceTransform(solid.view(np.uint8), cv2.DIST_L1, 3).clip(0, WIDEST_EDGE + 2).astype(int)
    rings[cv2.dilate(solid.view(np.uint8), SQUARE) == 0] = -1
    if np.mean(paint.contrast[rings == 0] > 1 if solid.any() else 0) < 0.05:
        return paint.pixels * solid[..., None]  # pixel art has no mixed pixels

    # The backdrop also shows through pinholes close to the edge, as between two tufts of hair.
    pits = (
        paint.contrast
        < np.minimum(cv2.medianBlur(paint.contrast, 3), cv2.medianBlur(paint.contrast, 5)) - PINHOLE
    )
    rings[pits & (rings > 1) & (rings <= 3) & (not paint.is_mended)] = 1
    width = 1 if paint.is_mended else _edge_width(paint.contrast, rings)
    edge = (rings >= 0) & (rings <= width)
    boldest = paint.pixels.reshape(-1, 4)[_boldest_inwards(paint.contrast, rings, width)[edge]]
    backdrop = np.broadcast_to(paint.backdrop, (*edge.shape, 3))[edge]
    result = paint.pixels * solid[..., None]
    result[edge] = _unmixed(paint.pixels[edge], boldest, backdrop)
    return result


def _unmixed(mixed: Pixels, unmixed_nearby: Pixels, backdrop: NDArray[np.float32]) -> NDArray[np.float32]:
    seen, pure = mixed[:, :3] - backdrop, unmixed_nearby[:, :3] - backdrop
    alpha = ((seen * pure).sum(1) / ((pure * pure).sum(1) + 1e-3)).clip(0, 1)[:, None]
    # The exact colour is seen / alpha, which is mostly noise where alpha is small.
    trust = (2 * alpha).clip(0, 1)
    colour = backdrop + trust * seen / alpha.clip(FAINTEST_ALPHA) + (1 - trust) * pure
    return (np.hstack([colour, 255 * alpha]) * (alpha >= FAINTEST_ALPHA)).round().clip(0, 255)


def _peeled(paint: Paint, figure: Mask) -> Mask:
    """The figure less what is faint for its surroundings: ripples on its edge, cracks between limbs."""
    contrast = paint.contrast
    bold = contrast > BOLD * paint.noise
    near_edge = cv2.erode(figure.view(np.uint8), disc(2)) == 0
    walls = cv2.morphologyEx(contrast, cv2.MORPH_CLOSE, disc(2))
    faint = contrast < np.maximum(FAINT * near_edge * cv2.dilate(contrast, disc(2)), 0.5 * walls)
    even = (cv2.erode(contrast, disc(1)) > 0.5 * contrast) & (contrast > 0.6 * walls)
    faint &= ~(bold & even)  # as pale skin is beside a dark cuff
    faint |= (contrast < 2 * paint.noise) & (contrast < FAINT * cv2.dilate(contrast, disc(5)))
    for _ in range(6):
        figure = figure & ~(faint & (cv2.erode(figure.view(np.uint8), disc(1)) == 0))
    return without_specks(figure, bold)


def _edge_width(contrast: NDArray[np.float32], rings: NDArray[np.int_]) -> int:
    """For how many rings the paint keeps getting bolder: one in crisp art, several in a blurred scan."""
    inside = rings > 0
    counts = np.bincount(rings[inside], minlength=WIDEST_EDGE + 2)
    means = np.bincount(rings[inside], contrast[inside], minlength=WIDEST_EDGE + 2) / counts.clip(1)
    return next(
        (ring for ring in range(1, WIDEST_EDGE) if means[ring + 2] < 1.08 * means[ring + 1]), WIDEST_EDGE
    )


def _boldest_inwards(contrast: NDArray[np.float32], rings: NDArray[np.int_], width: int) -> NDArray[np.int_]:
    """For each pixel of the edge, the flat index of the boldest pixel on the way in from it."""
    # With the index as the low digits of the contrast, a maximum filter carries it along.
    keys = contrast.round().astype(float) * contrast.size + np.arange(contrast.size).reshape(contrast.shape)
    for ring in range(width, -1, -1):
        keys = np.where(rings == ring, cv2.dilate(keys, SQUARE), keys)
    return keys.astype(int) % contrast.size
