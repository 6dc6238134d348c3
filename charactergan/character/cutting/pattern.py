"""Backdrops of a few colours that recur all round: ruled or squared paper, checks, dots, wood."""

import cv2
import numpy as np

from charactergan.character.cutting.backdrop import Paint
from charactergan.character.cutting.masks import Colours, Mask, distance_to, pieces_of, rim_of

STEP, BINS = 4, 64  # of the colour cube, along each channel
SECTORS = 16
BAND = 0.06  # of the page's shorter side: how far in from its rim the pattern is learned
FEWEST_MARKS = 12  # in that band or across the rim. A figure that is cropped makes fewer
LEAST_COVER = 0.015  # of the band; grain and dust cover less
MOST_COLOURS = 0.02  # of the cube


def pattern_colours(paint: Paint) -> Colours | None:
    """Per pixel, the likest colour of the pattern that a flat backdrop left as paint, if there is one."""
    pixels, page, marks = paint.pixels, paint.page, cv2.blur(paint.contrast, (2, 2)) > paint.noise
    outside = np.pad(~page, 1, constant_values=True)
    depth = distance_to(outside)[1:-1, 1:-1]
    band, rim = page & (depth < 2 * BAND * depth.max()), rim_of(page)
    if np.sum(marks & band) <= LEAST_COVER * band.sum() or not _is_pattern(marks, band, rim):
        return None
    cells = np.ravel_multi_index(tuple(np.moveaxis(pixels[..., :3] // STEP, -1, 0)), (BINS,) * 3)
    # Ruled lines cross only two sides, but there they reach the very rim.
    palette = _recurring(cells, np.nonzero(band), 0.75) | _recurring(cells, rim, 0.4)
    if not 0 < palette.mean() < MOST_COLOURS:
        return None
    from scipy import ndimage  # late, since it is slow to load and few pictures get this far

    distances, nearest = ndimage.distance_transform_edt(~palette, return_indices=True)
    is_known = distances.ravel()[cells[rim]] < 3
    known_marks = distances.ravel()[cells[band & marks]] < 3
    if is_known.mean() < 0.9 or known_marks.mean() < 0.5:
        return None
    return (nearest.reshape(3, -1).T * STEP + (STEP - 1) / 2).astype(np.float32)[cells]


def _is_pattern(marks: Mask, band: Mask, rim: tuple[np.ndarray, np.ndarray]) -> bool:
    """Many small marks, or lines across the page. The figures on a closely cropped sheet are neither."""
    pieces, stats = pieces_of(marks)
    sizes, page = stats[:, 2:4], np.ptp(rim, axis=1)[::-1]
    shares = np.bincount(pieces[band & marks], minlength=len(stats)) / np.count_nonzero(band & marks)
    is_small = (shares > 0) & (stats[:, -1] < stats[:, -1].max() / 8)
    is_long = sizes.max(axis=1) > np.minimum(0.5 * page.max(), 8 * sizes.min(axis=1))
    is_line = is_long & (sizes > 0.8 * page).any(axis=1)
    crossings = np.count_nonzero(np.diff(marks[rim])) // 2
    is_regular = is_small * (is_small.sum() >= FEWEST_MARKS) | is_line * (crossings >= FEWEST_MARKS)
    return bool(shares[is_regular].sum() > 0.7)


def _recurring(cells: np.ndarray, places: tuple[np.ndarray, ...], share: float) -> Mask:
    """The cells of the colour cube that are met, or nearly, in that share of all directions."""
    rows, columns = ((along - along.mean()) / (np.ptp(along) + 1) for along in places)
    sectors = (np.arctan2(rows, columns) / (2 * np.pi) * SECTORS % SECTORS).astype(int) % SECTORS
    met = np.zeros((SECTORS, BINS, BINS, BINS), np.uint8)
    met.reshape(SECTORS, -1)[sectors, cells[places]] = 1
    near = np.zeros((BINS,) * 3)
    for each in met:
        across = cv2.dilate(each, np.ones((5, 5))).reshape(-1, BINS)
        near += cv2.dilate(across, np.ones((1, 5))).reshape(near.shape)
    return met.any(axis=0) & (near >= share * SECTORS)
