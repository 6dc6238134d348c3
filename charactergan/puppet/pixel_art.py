"""Keeping pixel art on its grid."""

from collections.abc import Sequence

import numpy as np

from charactergan.core.canvas import Pixels
from charactergan.core.palette import palette_of
from charactergan.core.plane import Complex, Indices

LARGEST_SPRITE = 130  # see `Segments.size`; in its own pixels, if it was enlarged
ENLARGEMENT = 3
# A part that would be turned or bent by less than this many pixels is only moved, and stays intact.
INTACT = 0.75


def is_pixel_art(pictures: Sequence[Pixels], size: float) -> bool:
    """Large art with few colours and hard edges is not: that is fitted, then put in its palette."""
    if not len(palette_of(pictures)):
        return False
    changes = np.flatnonzero(np.diff(pictures[0] * (pictures[0][..., 3:] > 0), axis=1).any((0, 2)))
    return bool(size < LARGEST_SPRITE * max(np.gcd.reduce(np.diff(changes)), 1))


def enlarged(pixels: Pixels) -> Pixels:
    """Three times as large, with the corners of diagonal steps filled in as Scale2x does.

    Turned, it has smoother lines than the picture itself. Each pixel's middle stays, so unturned it is exact.
    """
    colours = np.ascontiguousarray(pixels * (pixels[..., 3:] > 0)).view(np.uint32)[..., 0]
    around = np.pad(colours, 1)
    rows, columns = (around[:-2, 1:-1], around[2:, 1:-1]), (around[1:-1, :-2], around[1:-1, 2:])
    on_a_slope = (rows[0] != rows[1]) & (columns[0] != columns[1])
    large = colours.repeat(ENLARGEMENT, 0).repeat(ENLARGEMENT, 1)
    for y, x in np.ndindex(2, 2):
        corners = large[2 * y :: ENLARGEMENT, 2 * x :: ENLARGEMENT]
        np.copyto(corners, rows[y], where=on_a_slope & (rows[y] == columns[x]))
    return large[..., None].view(np.uint8)


def snapped(vertices: Complex, texels: Complex, parts: Indices, roots: Indices) -> Complex:
    """Each part shifted so that its vertex in `roots` has moved by whole pixels. The trunk's comes first.

    `texels` and `parts` are each vertex's.
    """
    moves = vertices - texels / ENLARGEMENT
    # All together first, so that a move of half a pixel does not round the parts apart.
    moves += _whole(moves[roots[0]]) - moves[roots[0]]
    for root in roots:
        own, whole = parts == parts[root], _whole(moves[root])
        bends = moves[own] - moves[root]
        moves[own] = whole + bends * (np.abs(bends).max() >= INTACT)
    return moves + texels / ENLARGEMENT


def _whole(move: complex) -> complex:
    return complex(np.floor(move.real + 0.501), np.floor(move.imag + 0.501))
