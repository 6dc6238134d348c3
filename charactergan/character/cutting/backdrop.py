"""Telling the colour behind a drawing from the paint on it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from charactergan.character.cutting.masks import Colours, Mask, disc, pieces_of, rim_of
from charactergan.core.canvas import Pixels

Colour = tuple[int, int, int]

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
    backdrop: Colours  # one colour, or one for each pixel
    page: Mask  # what lies beyond it is neither paint nor backdrop
    contrast: NDArray[np.float32]  # per pixel, the distance from the backdrop's colour
    noise: float  # the most contrast that bare backdrop has
    mask: Mask
    is_plain: bool = True  # one flat colour fills the picture
    is_patterned: bool = False
    is_mended: bool = False  # its outline is partly bare paper, which must not be taken for a soft edge


def find_backdrop(pixels: Pixels) -> Colour | None:
    """The colour of most of the border, or None if there is none or the picture is cut out already."""
    colour = None if has_transparency(pixels) else commonest_colour(pixels, np.ones(pixels.shape[:2], bool))
    return None if colour is None else (int(colour[0]), int(colour[1]), int(colour[2]))


def commonest_colour(pixels: Pixels, page: Mask) -> Colours | None:
    """That of most of the page's rim, if there is one."""
    rim = pixels[rim_of(page)]
    colour = np.floor(np.median(rim[:, :3], axis=0)).astype(np.float32)
    return colour if np.mean(contrast_with(rim, colour) < FLAT) > 0.5 else None


def has_transparency(pixels: Pixels) -> bool:
    return bool(np.mean(pixels[..., 3] < 128) > 0.01)


def paint_on(pixels: Pixels, backdrop: Colours, page: Mask) -> Paint:
    contrast = contrast_with(pixels, backdrop) * page
    rim = contrast[rim_of(page)]
    noise = max(FAINTEST_PAINT, 2 * float(np.percentile(np.append(rim[rim < FLAT], 0), 95)))
    ripples = RINGING * cv2.dilate(contrast, disc(3))
    mask = without_specks(contrast > np.maximum(noise, ripples), contrast > BOLD * noise)
    return Paint(pixels, backdrop, page, contrast, noise, mask)


def without_specks(mask: Mask, bold: Mask) -> Mask:
    """Drop the pieces that are tiny beside the figure; faint ones may be larger and still go."""
    pieces, stats = pieces_of(mask)
    areas = stats[:, -1]
    is_bold = np.bincount(pieces[bold], minlength=len(areas)) > 0
    return (areas > areas.max() * np.where(is_bold, SPECK, 20 * SPECK))[pieces]


def contrast_with(pixels: Pixels, backdrop: Colours | Colour) -> NDArray[np.float32]:
    return np.linalg.norm((pixels[..., :3] - np.asarray(backdrop, np.float32)) @ TO_CONTRAST.T, axis=-1)
