"""A grid of triangles over a picture."""

from dataclasses import dataclass

import numpy as np

from charactergan.core.canvas import Canvas
from charactergan.core.plane import Complex, Flags, Indices


@dataclass(frozen=True, eq=False)
class Grid:
    """One part's mesh, in the bind pose."""

    numbers: Indices  # [row, column] of its vertices, counted along the shorter side; -1 where there is none
    cell: int  # pixels
    box: Canvas
    rest: Complex  # [vertex]
    triangles: Indices  # [triangle, 3]


def grid_over(mask: Flags, box: Canvas, cell: int) -> Grid:
    """The cells that hold some of a mask, which covers `box` and is not empty."""
    rows, columns = np.nonzero(mask)
    top, left = rows.min(), columns.min()
    rows, columns = (rows - top) // cell, (columns - left) // cell
    held = np.zeros((rows.max() + 1, columns.max() + 1), bool)
    held[rows, columns] = True
    y, x = np.nonzero(held)
    corners = np.array([y, y, y + 1, y + 1]), np.array([x, x + 1, x, x + 1])
    used = np.zeros(np.add(held.shape, 1), bool)
    used[corners] = True
    numbers = np.full(used.shape, -1)
    if columns.max() > rows.max():
        numbers.T[used.T] = np.arange(used.sum())
    else:
        numbers[used] = np.arange(used.sum())
    covered = Canvas(box.left + int(left), box.top + int(top), held.shape[1] * cell, held.shape[0] * cell)
    rest = np.zeros(used.sum(), complex)
    rest[numbers[corners]] = complex(covered.left, covered.top) + (corners[1] + 1j * corners[0]) * cell
    return Grid(numbers, cell, covered, rest, numbers[corners].T[:, [0, 1, 2, 1, 3, 2]].reshape(-1, 3))
