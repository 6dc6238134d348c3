"""Telling the flat colour behind a drawing from the paint on it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from charactergan.core.canvas import Pixels

Colour = tuple[int, int, int]
Mask = NDArray[np.bool_]

# sRGB to luma and chroma. Chroma counts for less, since JPEG smears it across edges.
TO_CONTRAST = np.array([[0.299, 0.587, 0.114], [-0.135, -0.265, 0.4], [0.4, -0.335, -0.065]], np.float32)
FLAT = 16  # the most that a backdrop's pixels usually differ from its colour
FAINTEST_PAINT = 7
BOLD = 4  # times the noise
RINGING = 0.14  # JPEG's ripples beside an edge, as a share of the edge's contrast
SPECK = 0.0005  # of the figure's area


@dataclass(frozen=True, eq=False)
class Paint:
    """Where a picture differs from its backdrop. Bare patches inside the figure are not judged yet."""

    pixels: Pixels
    backdrop: Colour
    contrast: NDArray[np.float32]  # per pixel, the distance from the backdrop's colour
    noise: float  # the most contrast that bare backdrop has
    mask: Mask


def find_backdrop(pixels: Pixels) -> Colour | None:
    """The colour of most of the border, or None if there is none or the picture is cut out already."""
    if has_transparency(pixels):
        return None
    border = _border(pixels)
    red, green, blue, _ = np.median(border, axis=0).astype(int).tolist()
    return (red, green, blue) if np.mean(_contrast(border, (red, green, blue)) < FLAT) > 0.5 else None


def has_transparency(pixels: Pixels) -> bool:
    return bool(np.mean(pixels[..., 3] < 128) > 0.01)


def find_paint(pixels: Pixels, backdrop: Colour) -> Paint:
    contrast = _contrast(pixels, backdrop)
    border = _border(contrast)
    noise = max(FAINTEST_PAINT, 2 * float(np.percentile(border[border < FLAT], 95)))
    ripples = RINGING * cv2.dilate(contrast, disc(3))
    return Paint(
        pixels,
        backdrop,
        contrast,
        noise,
        without_specks(contrast > np.maximum(noise, ripples), contrast > BOLD * noise),
    )


def without_specks(mask: Mask, bold: Mask) -> Mask:
    """Drop the pieces that are tiny beside the figure; faint ones may be larger and still go."""
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    areas = stats[:, cv2.CC_STAT_AREA]
    areas[0] = 0
    is_bold = np.bincount(pieces[bold], minlength=len(areas)) > 0
    return (areas > areas.max() * np.where(is_bold, SPECK, 20 * SPECK))[pieces]


def disc(radius: int) -> NDArray[np.uint8]:
    """The pixels within `radius` of the middle; for 1, the middle and its four neighbours."""
    offsets = np.arange(-radius, radius + 1)
    return (np.hypot(offsets, offsets[:, None]) < radius + 0.3).astype(np.uint8)


def _contrast(pixels: Pixels, backdrop: Colour) -> NDArray[np.float32]:
    return np.linalg.norm((pixels[..., :3] - np.array(backdrop, np.float32)) @ TO_CONTRAST.T, axis=-1)


def _border(picture: NDArray) -> NDArray:
    return np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])
