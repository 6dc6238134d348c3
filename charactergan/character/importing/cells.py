"""The drawings in a flat picture file: itself, its frames, or the cells of its grid."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from charactergan.character.cutting.backdrop import find_backdrop, find_paint, has_transparency
from charactergan.character.pictures import read_frames
from charactergan.core.canvas import Pixels
from charactergan.core.limits import MAX_CANVAS_SIDE, MAX_DRAWING_SIDE, MAX_DRAWINGS
from charactergan.errors import CharacterGANError

Grid = tuple[int, int]  # columns and rows


def frames_and_cells(path: Path, grid: Grid | None) -> Iterator[tuple[int, Pixels]]:
    """The frames or cells with their numbers, less those that are blank or repeat an earlier one."""
    seen = set()
    frames = read_frames(path, MAX_CANVAS_SIDE if grid else MAX_DRAWING_SIDE)
    cells = (cell for frame in frames for cell in _cells(path, frame, grid or (1, 1)))
    for number, (pixels, is_blank) in enumerate(cells, 1):
        if number > 10 * MAX_DRAWINGS:
            raise CharacterGANError(f"{path}: more than {10 * MAX_DRAWINGS} frames or cells.")
        look = hash((pixels * (pixels[..., 3:] > 0)).tobytes())
        if not is_blank and look not in seen:
            seen.add(look)
            yield number, pixels.copy()


def _cells(path: Path, sheet: Pixels, grid: Grid) -> Iterator[tuple[Pixels, bool]]:
    """Each cell in reading order, and whether it is blank."""
    backdrop = find_backdrop(sheet)
    if not backdrop and not has_transparency(sheet):
        raise CharacterGANError(f"{path}: the background is neither transparent nor one flat colour.")
    paint = find_paint(sheet, backdrop).mask if backdrop else sheet[..., 3] > 0
    (columns, rows), (height, width) = grid, paint.shape
    if not all(
        1 <= cells <= side <= cells * MAX_DRAWING_SIDE
        for cells, side in zip(grid, (width, height), strict=True)
    ):
        raise CharacterGANError(
            f"{path}: {width} x {height} pixels do not make a grid of {columns} x {rows}."
        )
    xs, ys = np.arange(columns + 1) * width // columns, np.arange(rows + 1) * height // rows
    for mask, lines in ((paint, ys[1:-1]), (paint.T, xs[1:-1])):
        if len(lines) and (mask[lines - 1] & mask[lines]).mean() > 0.3 * paint.mean():
            raise CharacterGANError(
                f"{path}: {columns} columns and {rows} rows would cut through the drawings."
            )
    for top, bottom in pairwise(ys):
        for left, right in pairwise(xs):
            yield sheet[top:bottom, left:right], not paint[top:bottom, left:right].any()
