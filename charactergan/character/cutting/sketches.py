"""Line drawings, whose strokes may be grainy and need not meet."""

from dataclasses import replace

import cv2
import numpy as np

from charactergan.character.cutting.backdrop import FAINTEST_PAINT, Paint, without_specks
from charactergan.character.cutting.masks import (
    Mask,
    disc,
    distance_to,
    enlarged,
    nearest_labels,
    pieces_of,
    reduced,
    rim_of,
    without_holes,
)
from charactergan.core.masks import extent

SIDE = 640  # pixels, at which breaks are looked for
# As shares of the figure's longer side.
GRAIN, THICKEST_LINE, WIDEST_BREAK = 0.003, 0.024, 0.12
FEWEST_GRAINS = 40


def is_sketch(paint: Mask) -> bool:
    """Whether most of the paint is lines."""
    small = _cropped(paint)[0]
    radius = round(THICKEST_LINE * max(small.shape) / 2) + 1
    solid = cv2.morphologyEx(small.view(np.uint8), cv2.MORPH_OPEN, disc(radius))
    return max(small.shape) >= 64 and bool(2 * np.count_nonzero(solid) < np.count_nonzero(small))


def with_grain_joined(paint: Paint) -> Paint:
    """Pencil on rough paper leaves a row of dots, each of which would pass for dust."""
    marks = paint.contrast > paint.noise
    grains = cv2.connectedComponents(marks.view(np.uint8))[0]
    if grains < FEWEST_GRAINS or not paint.mask.any() or not is_sketch(paint.mask):
        return paint
    radius = max(GRAIN * extent(paint.page), 1)
    blurred = cv2.GaussianBlur(paint.contrast, (0, 0), radius)
    noise = np.median(blurred[rim_of(paint.page)]) + max(paint.noise, FAINTEST_PAINT) / 2
    lines = blurred > np.maximum(noise, 0.45 * cv2.dilate(blurred, disc(round(2 * radius))))
    return replace(paint, mask=without_specks(paint.mask | lines, blurred > 2 * noise), is_mended=True)


def with_breaks_closed(paint: Paint) -> Paint:
    """Trapped-ball filling: a room that a ball cannot leave is inside, if its door is a break in a line."""
    lines, box = _cropped(paint.mask)
    size = max(lines.shape)
    margin = round(WIDEST_BREAK * size)
    figure = before = without_holes(np.pad(lines, margin))
    lines, reach = np.pad(lines, margin), 1.0
    while reach < margin / 2:
        figure = without_holes(figure | _rooms(figure, lines, reach, THICKEST_LINE * size))
        reach = max(1.25 * reach, reach + 0.5)
    if paint.is_mended or figure.sum() > 1.25 * before.sum():
        figure = _joined(figure, round(WIDEST_BREAK * size / 3))
    added = cv2.dilate((figure & ~before).view(np.uint8), disc(1)).astype(bool) & figure
    mask = paint.mask.copy()
    mask[box] |= enlarged(added[margin:-margin, margin:-margin], mask[box])
    return replace(paint, mask=mask, is_mended=bool(added.sum() > 0.02 * figure.sum()) or paint.is_mended)


def _rooms(figure: Mask, lines: Mask, reach: float, line: float) -> Mask:
    """Beside a break, only the line parts the room from the outside. Beside a gap, whole limbs do."""
    clearance = distance_to(figure)
    count, cores = cv2.connectedComponents((clearance > reach).view(np.uint8), connectivity=4)
    if count < 3:
        return np.zeros_like(figure)
    distances, owners = nearest_labels(cores)
    # Each core grows back over what the ball touched, and on to the middle of the walls.
    owners[figure & ~lines] = 0
    owners[distances > 2 * reach + line] = 0
    outside = cv2.dilate((owners == cores[0, 0]).view(np.uint8), disc(1)) > 0
    doors, walls = (np.bincount(owners[outside & part], minlength=count) for part in (~figure, lines))
    depths = np.zeros(count, np.float32)
    np.maximum.at(depths, cores[cores > 0].astype(int), clearance[cores > 0])
    is_room = (walls > 2 * reach + line) & (walls > doors) & (depths > 1.15 * reach + 0.5)
    is_room[[0, cores[0, 0]]] = False
    return is_room[owners] & ~figure


def _joined(figure: Mask, farthest: int) -> Mask:
    """A break as wide as its limb cuts the limb off. The nearest pieces are joined again first."""
    for reach in np.unique(np.geomspace(2, max(farthest, 2), 5).round()):
        count, pieces = cv2.connectedComponents(figure.view(np.uint8))
        if count <= 2:
            break
        closed = distance_to(distance_to(figure) > reach) > reach
        bridges = pieces_of(closed & ~figure)[0]
        beside = cv2.dilate(pieces.astype(np.float32), disc(1)).astype(int)
        touching = np.unique((bridges * count + beside)[(bridges > 0) & (beside > 0)]) // count
        figure = without_holes(figure | (np.bincount(touching, minlength=bridges.max() + 1) > 1)[bridges])
    return figure


def is_in_pieces(paint: Paint) -> bool:
    """Whether a mended sketch is still only loose strokes and scraps."""
    areas = pieces_of(without_holes(paint.mask))[1][:, -1] if paint.is_mended else np.ones(1)
    return bool(areas.max() < 0.7 * areas.sum() and np.sum(areas > 0.01 * areas.sum()) > 3)


def _cropped(paint: Mask) -> tuple[Mask, tuple[slice, slice]]:
    left, top, width, height = cv2.boundingRect(paint.view(np.uint8))
    box = np.s_[top : top + max(height, 1), left : left + max(width, 1)]
    return np.ascontiguousarray(reduced(paint[box], SIDE)), box
