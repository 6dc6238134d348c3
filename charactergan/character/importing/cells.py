"""The drawings in a flat picture file: itself, its frames, or the cells of its grid."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from charactergan.character.cutting.backdrop import FAINTEST_PAINT, has_transparency
from charactergan.character.importing.grids import Grid, regular_cells
from charactergan.character.importing.loose_figures import is_crowded, is_scattered, loose_figures
from charactergan.character.importing.sheet import sheet_of
from charactergan.character.pictures import read_frames
from charactergan.core.canvas import Pixels
from charactergan.core.limits import MAX_CANVAS_SIDE, MAX_DRAWING_SIDE, MAX_DRAWINGS
from charactergan.errors import CharacterGANError

MOST_CELLS = 10 * MAX_DRAWINGS


def frames_and_cells(path: Path, grid: Grid | None, may_halve: bool = False) -> Iterator[tuple[int, Pixels]]:
    """The frames or cells with their numbers, less those that are blank or repeat an earlier one.

    With `may_halve`, a picture that is too large for a drawing, as many phones' and scanners' are, is halved.
    """
    seen = set()
    frames = read_frames(path, MAX_CANVAS_SIDE if grid or may_halve else MAX_DRAWING_SIDE)
    if grid:
        cells = (cell for frame in frames for cell in _cells(path, frame, grid))
    else:
        cells = (None if _is_blank(frame) else _small_enough(frame) for frame in frames)
    for number, pixels in enumerate(cells, 1):
        if number > MOST_CELLS:
            raise CharacterGANError(f"{path}: more than {MOST_CELLS} frames or cells.")
        if pixels is not None and (look := hash((pixels * (pixels[..., 3:] > 0)).tobytes())) not in seen:
            seen.add(look)
            yield number, pixels.copy()


def _small_enough(picture: Pixels) -> Pixels:
    return np.array(Image.fromarray(picture).reduce(2)) if max(picture.shape) > MAX_DRAWING_SIDE else picture


def _is_blank(picture: Pixels) -> bool:
    if has_transparency(picture):
        return not picture[..., 3].any()
    return bool(np.ptp(picture[..., :3], axis=(0, 1)).max() < FAINTEST_PAINT)


def _cells(path: Path, pixels: Pixels, grid: Grid) -> list[Pixels | None]:
    """In reading order. A blank one is None."""
    (columns, rows), (height, width) = grid, pixels.shape[:2]
    if columns * rows > MOST_CELLS or not all(
        1 <= cells <= side <= cells * MAX_DRAWING_SIDE
        for cells, side in zip(grid, (width, height), strict=True)
    ):
        raise CharacterGANError(
            f"{path}: {width} x {height} pixels do not make a grid of {columns} x {rows}."
        )
    sheet = sheet_of(path, pixels)
    cells = regular_cells(sheet, grid)
    if cells and not cells.is_even and is_crowded(sheet, cells):
        cells = None
    regular = [sheet.cell(box) for box in cells.boxes] if cells else []
    is_doubtful = not cells or not cells.is_clean or is_scattered(sheet, cells)
    if is_doubtful or (cells and not cells.is_even and _count(regular) < len(regular)):
        figures = loose_figures(sheet, grid)
        if _count(figures) > (0 if is_doubtful else _count(regular)):
            return figures
    if cells is None:
        raise CharacterGANError(
            f"{path}: {columns} columns and {rows} rows would cut through the drawings. "
            "Count them again, and part any figures that touch."
        )
    return regular


def _count(cells: list[Pixels | None]) -> int:
    return sum(cell is not None for cell in cells)
