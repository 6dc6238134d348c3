"""Which pixels of an opaque picture are paint, whatever it was drawn on."""

from dataclasses import replace

import cv2
import numpy as np

from charactergan.character.cutting.backdrop import Paint, commonest_colour, paint_on
from charactergan.character.cutting.lighting import evenly_lit, uneven_backdrop
from charactergan.character.cutting.masks import (
    Mask,
    disc,
    enlarged,
    inpainted,
    pieces_of,
    reduced,
    rim_of,
    without_holes,
)
from charactergan.character.cutting.pages import page_amid_clutter, page_among
from charactergan.character.cutting.pattern import pattern_colours
from charactergan.character.cutting.sketches import with_grain_joined
from charactergan.character.cutting.strays import without_surroundings
from charactergan.core.canvas import Pixels
from charactergan.core.masks import extent

SMALLEST_PHOTO = 64  # pixels a side. Anything smaller is a sprite, on a flat colour
BUSY_BACKDROP = (
    "the background is neither transparent nor plain or evenly patterned all round the figure. "
    "Crop the picture to the paper, or erase the background."
)


def find_paint(pixels: Pixels, pages: bool = True) -> Paint | None:
    """None if the backdrop is too busy. With `pages`, a rectangle with a figure on it is backdrop too."""
    whole = np.ones(pixels.shape[:2], bool)
    if min(whole.shape) < SMALLEST_PHOTO:
        colour = commonest_colour(pixels, whole)
        return None if colour is None else paint_on(pixels, colour, whole)
    paint = _paint_within(pixels, whole)
    if not pages:
        return paint if paint and paint.is_plain else None
    for _ in range(2):  # a page on a mat on a table
        page = page_among(paint.mask) if paint else None
        if page is None and not (paint and _has_figure(paint)):
            page = page_amid_clutter(pixels)
        inner = None if page is None else _paint_within(pixels, page)
        if not inner or not _has_figure(inner) or _is_face(inner):
            break
        paint = inner
    if paint and not paint.is_plain and (not _has_figure(paint) or page_among(paint.mask) is not None):
        return None
    return paint and replace(paint, mask=without_surroundings(paint.mask, paint.page))


def _paint_within(pixels: Pixels, page: Mask) -> Paint | None:
    if (uneven := uneven_backdrop(pixels, page)) is not None:
        pixels, backdrop = evenly_lit(pixels, uneven, page)
    elif (commonest := commonest_colour(pixels, page)) is not None:
        backdrop = commonest
    else:
        backdrop = np.median(pixels[rim_of(page)][:, :3], axis=0).astype(np.float32)
    paint = paint_on(pixels, backdrop, page)
    if backdrop.ndim == 1 and (pattern := pattern_colours(paint)) is not None:
        paint = paint_on(pixels, pattern, page)
        # Beside paint, the likest colour is not the one that is there.
        beside = cv2.dilate(paint.mask.view(np.uint8), np.ones((3, 3), np.uint8)) > 0
        around = inpainted(reduced(pattern, 1024), ~reduced(beside | ~page, 1024))
        pattern[beside] = enlarged(around, pixels)[beside]
        return replace(with_grain_joined(paint), backdrop=pattern, is_plain=False, is_patterned=True)
    if np.mean(paint.contrast[rim_of(page)] < paint.noise) < 0.5:
        return None
    return replace(with_grain_joined(paint), is_plain=uneven is None and bool(page.all()))


def _is_face(paint: Paint) -> bool:
    """Eyes and a mouth on a box that is too dark to be paper: the box is the character."""
    stats = pieces_of(without_holes(paint.mask))[1]
    largest = stats[stats[:, -1].argmax()]
    is_one = largest[-1] > 0.8 * stats[:, -1].sum() and largest[2:4].max() > 0.35 * extent(paint.page)
    colour = np.median(paint.pixels[rim_of(paint.page)][:, :3], axis=0)
    return not is_one and bool(colour.min() < max(0.7 * colour.max(), 140))


def _has_figure(paint: Paint) -> bool:
    """Whether the paint is a figure or a few, clear of the rim. Scenery is not."""
    mask = without_surroundings(paint.mask, paint.page)
    if mask[rim_of(paint.page)].mean() > 0.1:
        return False
    small = reduced(mask, 256).view(np.uint8)
    stats = pieces_of(without_holes(cv2.dilate(small, disc(6)) > 0))[1]
    areas = stats[:, -1]
    size = stats[areas.argmax(), 2:4].max() / extent(reduced(paint.page, 256))
    return bool(size > 0.11 and areas[areas > 0.4 * areas.max()].sum() > 0.6 * areas.sum())
