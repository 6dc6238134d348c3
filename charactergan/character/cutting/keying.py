"""Enclosed patches whose colour alone shows that they are backdrop."""

import numpy as np
from numpy.typing import NDArray

from charactergan.character.cutting.backdrop import Paint
from charactergan.character.cutting.masks import distance_to, without_holes
from charactergan.character.cutting.patches import OUTSIDE, SMALLEST_GAP
from charactergan.character.cutting.sketches import is_sketch

VIVID = 100  # levels between a colour's strongest and weakest channel
BLACK, WHITE = 40, 200
PALETTE = 64  # colours


def is_keyed(paint: Paint) -> bool:
    """Whether the backdrop's colour was chosen as one that the figure lacks, unlike that of paper."""
    colour = paint.backdrop
    if colour.ndim > 1 or paint.is_patterned or _is_paper_or_ink(colour):
        return False
    if paint.mask.sum() < 0.6 * without_holes(paint.mask).sum():  # lines on coloured paper
        return False
    if np.ptp(colour) > VIVID and not is_sketch(paint.mask):
        return True
    # Shading passes through a dull colour by chance, but a palette keeps an entry for its key.
    return paint.is_plain and len(np.unique(paint.pixels[paint.mask].view(np.uint32))) <= PALETTE


def with_key_colour(paint: Paint, numbers: NDArray[np.int32]) -> list[int]:
    closest = np.unique(numbers[paint.contrast < paint.noise / 2])
    return closest[closest > OUTSIDE].tolist()


def with_backdrop(paint: Paint, numbers: NDArray[np.int32]) -> list[int]:
    """Those that show the pattern, or exactly the backdrop's colour where that is no paper's or ink's."""
    if paint.is_patterned:
        return _with_pattern(paint, numbers)
    if not paint.is_plain or _is_paper_or_ink(paint.backdrop):
        return []
    exact = np.bincount(numbers[paint.contrast == 0], minlength=numbers.max() + 1)
    return np.flatnonzero(2 * exact > np.bincount(numbers.ravel())).tolist()


def _is_paper_or_ink(colour: NDArray) -> bool:
    return bool(colour.max() < BLACK or colour.min() > WHITE)


def _with_pattern(paint: Paint, numbers: NDArray[np.int32]) -> list[int]:
    """As light as the outside, and varying as much."""
    clear = paint.page & (distance_to(paint.mask) > 2)
    levels, owners = paint.pixels[clear][:, :3].mean(axis=1), numbers[clear]
    counts, sums, squares = (np.bincount(owners, levels**power, OUTSIDE + 1) for power in range(3))
    means = sums / counts.clip(1)
    variances = squares / counts.clip(1) - means**2
    alike = (variances > 0.5 * variances[OUTSIDE]) & (
        (means - means[OUTSIDE]) ** 2 < 0.25 * variances[OUTSIDE]
    )
    return np.flatnonzero(alike & (counts > 10 * SMALLEST_GAP)).tolist()
