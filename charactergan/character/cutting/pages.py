"""Finding the sheet of paper in a scan or a photo."""

import cv2
import numpy as np

from charactergan.character.cutting.lighting import smooth_regions
from charactergan.character.cutting.masks import Mask, disc, enlarged, pieces_of, reduced, without_holes
from charactergan.core.canvas import Pixels

SIDE = 400  # pixels, at which shapes are judged
SMALLEST = 0.1  # of the picture
MARGIN = 0.012  # of the page's size, left out for the shadow along its edge


def page_among(paint: Mask) -> Mask | None:
    """The largest piece, if it has a page's shape."""
    return _as_page(without_holes(reduced(paint, SIDE)), paint)


def page_amid_clutter(pixels: Pixels) -> Mask | None:
    """The largest smooth region that has a page's shape and something on it."""
    regions, _ = smooth_regions(pixels)
    areas = np.bincount(regions.ravel())
    for region in np.argsort(-areas[1:])[:4] + 1:
        filled = without_holes(regions == region)
        if filled.sum() > 1.01 * areas[region] and (page := _as_page(filled, pixels)) is not None:
            return page
    return None


def _as_page(shape: Mask, like: np.ndarray) -> Mask | None:
    """Its largest piece must be convex, with four corners, or six where the picture cuts some off."""
    shape = cv2.morphologyEx(shape.view(np.uint8), cv2.MORPH_OPEN, disc(max(shape.shape) // 80)) > 0
    pieces, stats = pieces_of(shape)
    shape &= pieces == stats[:, -1].argmax()
    if shape.mean() < SMALLEST:
        return None
    hull = cv2.convexHull(cv2.findNonZero(shape.view(np.uint8)))
    area = cv2.contourArea(hull)
    corners = cv2.approxPolyDP(hull, 0.04 * area**0.5, closed=True)
    is_cut_off = shape[[0, -1]].any() or shape[:, [0, -1]].any()
    if not 4 <= len(corners) <= (6 if is_cut_off else 4):
        return None
    if min(cv2.contourArea(corners), shape.sum()) < 0.94 * area:
        return None
    page = cv2.fillConvexPoly(np.zeros(shape.shape, np.uint8), corners, 1)
    margin = 2 * round(MARGIN * area**0.5) + 3
    return enlarged(cv2.erode(page, np.ones((margin, margin), np.uint8)) > 0, like)
