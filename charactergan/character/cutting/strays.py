"""Paint that is no part of a figure: the page's edge, a frame, the table beyond, a signature."""

import cv2
import numpy as np

from charactergan.character.cutting.masks import Mask, distance_to, pieces_of, reduced, rim_of, without_holes
from charactergan.core.masks import extent

SIDE = 512  # pixels, at which lines are judged
THICKEST_RULE = 0.012  # of its length
ASKEW = 8  # degrees
NEAR = 0.04  # of the figure's size: pieces that are twice this far apart belong together
FIGURE = 0.15  # of the largest figure's area: the least that another on the page has


def without_surroundings(paint: Mask, page: Mask) -> Mask:
    """Less ruled lines and what lies along the page's rim, provided that a figure is left."""
    pieces, stats = pieces_of(paint)
    rim, size = rim_of(page), extent(page)
    contact = np.bincount(pieces[rim], minlength=len(stats))
    is_stray = (contact > 0.1 * size) & (contact**2 > 2 * stats[:, -1])
    for piece in np.flatnonzero((stats[:, 2:4] > 0.6 * np.ptp(rim, axis=1)[::-1]).any(axis=1))[:16]:
        left, top, width, height, _ = stats[piece]
        is_stray[piece] |= _is_ruled(reduced(pieces[top : top + height, left : left + width] == piece, SIDE))
    rest = paint & ~is_stray[pieces]
    return rest if extent(rest) > 0.06 * size else paint


def without_marks(paint: Mask) -> Mask:
    """Less whatever is small and far from the figures."""
    pieces, stats = pieces_of(without_holes(paint))
    size = stats[stats[:, -1].argmax(), 2:4].max()
    large = (stats[:, -1] > 0.1 * FIGURE * stats[:, -1].max())[pieces]
    groups, _ = pieces_of(distance_to(large) < NEAR * size)
    areas = np.bincount(groups[pieces > 0], minlength=groups.max() + 1)
    areas[0] = 0
    near = np.bincount(pieces[(areas > FIGURE * areas.max())[groups]], minlength=len(stats))
    return paint & (near > 0)[pieces]


def _is_ruled(piece: Mask) -> bool:
    """Whether it is thin, and lies on long straight lines at right angles. It is cropped."""
    width = max(round(THICKEST_RULE * max(piece.shape)), 2)
    piece = np.pad(piece, 1)
    if distance_to(~piece)[piece].mean() > width / 2 + 0.5:
        return False
    shortest = max(0.4 * min(piece.shape), 0.05 * max(piece.shape))
    found = cv2.HoughLinesP(piece.view(np.uint8), 1, np.pi / 360, int(shortest / 2), None, shortest, 4)
    if found is None or not len(found):
        return False
    lines = found.reshape(-1, 2, 2)
    ways = (lines[:, 1] - lines[:, 0]) @ (1, 1j)
    square = np.abs(np.angle((ways / ways[np.abs(ways).argmax()]) ** 4, deg=True)) < 4 * ASKEW
    ruled = cv2.polylines(np.zeros(piece.shape, np.uint8), list(lines[square]), False, 1, 2 * width)
    return bool(ruled[piece].mean() > 0.93)
