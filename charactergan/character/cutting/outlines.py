"""Mending small breaks in an outline, through which the outside would pour into a white glove or sock."""

from dataclasses import replace

import numpy as np

from charactergan.character.cutting.backdrop import Paint
from charactergan.character.cutting.masks import distance_to
from charactergan.character.cutting.patches import OUTSIDE, number_patches
from charactergan.core.masks import extent

# As shares of the figure's longer side.
WIDEST_BREAK, THICKEST_LINE = 0.015, 0.012


def with_outlines_closed(paint: Paint) -> Paint:
    longest = extent(paint.mask)
    reach, line = max(WIDEST_BREAK * longest / 2, 1), max(THICKEST_LINE * longest, 2)
    outside = number_patches(paint.mask) == OUTSIDE
    # With the lines thickened until their breaks close, what lay behind a break is a patch of its own.
    cores = number_patches(distance_to(paint.mask) <= reach)
    from_outside = distance_to(cores == OUTSIDE)
    rims = outside & (cores > OUTSIDE) & (distance_to(cores == 0) < 1.5)
    count = cores.max() + 1
    lengths = np.bincount(cores[rims], minlength=count)
    behind_a_line = np.bincount(cores[rims & (from_outside < 2 * reach + line + 1)], minlength=count)
    roomy = (lengths > 12 * reach) & (np.bincount(cores.ravel()) > 2 * lengths)
    # A gap between limbs is left open, since its walls are thick; so is a mere crack.
    mended = (roomy & (behind_a_line > 0.4 * lengths))[cores]
    if not mended.any():
        return paint
    to_mended = distance_to(mended)
    return replace(paint, mask=paint.mask | (outside & (to_mended < from_outside) & (to_mended < 3 * reach)))
