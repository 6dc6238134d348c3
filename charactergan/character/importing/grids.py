"""The cells of a regular sheet, which may have margins, spacing or spare pixels at its edge."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from charactergan.character.cutting.masks import Mask
from charactergan.character.importing.sheet import Sheet
from charactergan.core.canvas import Canvas
from charactergan.core.plane import Floats

Grid = tuple[int, int]  # columns and rows

MOST_LINES = 512  # of pixels, that are compared
WIDEST_SPACING = 0.25  # of a cell. More than that is a figure that travels through its cells
CLEARLY = 2  # times as well as an even split, another pitch must match to be taken instead
CHANCE = 0.4  # over the number of cells: the correlation that unlike poses may reach at some pitch
CERTAIN = 0.4  # what it must add to the correlation, if the other way gave different margins
STILL = 0.015  # the correlation below which nothing stands still, and no pitch can be told


@dataclass(frozen=True)
class Cells:
    boxes: list[Canvas]  # in reading order
    is_clean: bool  # no edge runs through paint
    is_even: bool  # they divide the sheet exactly


def regular_cells(sheet: Sheet, grid: Grid) -> Cells | None:
    """None if every grid of that many cells would cut through the drawings."""
    # Margins and spacing are the same both ways, and the longer way has more cells to tell them by.
    views, major = [(sheet.paint, sheet.shades), (sheet.paint.T, sheet.shades.T)], int(grid[1] > grid[0])
    if (first := _edges(*views[major], grid[major], grid[1 - major])) is None:
        return None
    spare = views[major][0].shape[1] - int(np.ptp(first)) if grid[major] > 1 else 0
    if (second := _edges(*views[1 - major], grid[1 - major], grid[major], spare)) is None:
        return None
    xs, ys = (second, first) if major else (first, second)
    boxes = [
        Canvas(left, top, right - left, bottom - top)
        for top, bottom in pairwise(ys.tolist())
        for left, right in pairwise(xs.tolist())
    ]
    crossed = _crossings(sheet.paint)[xs[1:-1]].any() or _crossings(sheet.paint.T)[ys[1:-1]].any()
    is_even = (xs[0], xs[-1], np.ptp(np.diff(xs))) == (0, sheet.paint.shape[1], 0)
    return Cells(boxes, not crossed, is_even)


def matches(first: NDArray, second: NDArray) -> Floats:
    """The cross-correlation of two pictures' edges, with the second moved left by each index."""
    step, size = len(first) // MOST_LINES + 1, cv2.getOptimalDFTSize(first.shape[1] + second.shape[1] + 2)
    a, b = (np.diff(each[::step].astype(np.float32), prepend=0, append=0) for each in (first, second))
    spectrum = (np.fft.rfft(a, size).conj() * np.fft.rfft(b, size)).sum(axis=0)
    return np.fft.irfft(spectrum, size) / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-9)


def _edges(
    paint: Mask, shades: NDArray, count: int, across: int, spare: int | None = None
) -> NDArray[np.int_] | None:
    """Of the columns. The pitch is that at which the sheet is most like itself, or leaves `spare` pixels."""
    width, steps, crossings = paint.shape[1], np.arange(count + 1), _crossings(paint)
    even, used = steps * width // count, np.flatnonzero(paint.any(axis=0))
    if count == 1 or not len(used):
        return even
    likeness = matches(shades, shades)

    def match(pitch: float) -> float:
        lags = np.rint(steps[1:-1] * pitch).astype(int).clip(0, width)
        return float(likeness[lags].sum() / ((count - 1) / 2))

    def placed(pitch: float) -> NDArray[np.int_] | None:
        """In the middle of the leeway that the figures give."""
        edges = np.rint(steps * pitch).astype(int)
        starts = np.arange(used[-1] + 1 - edges[-1], used[0] + 1)
        inner = starts[:, None] + edges[1:-1]
        clear = starts[((inner > 0) & (inner < width) & (crossings[inner.clip(0, width)] == 0)).all(axis=1)]
        return clear[len(clear) // 2] + edges if len(clear) else None

    fits = not crossings[even].any()
    is_exact = width % count == 0 and fits
    widest = width / count * (1 + WIDEST_SPACING / count) if is_exact else width / (count - 1)
    # Pitches that are no whole number come of a sheet that was resized.
    parts = min(count - 1, 4)
    pitches = np.arange((used[-1] - used[0]) // count * parts, widest * parts) / parts
    usual, to_beat = None, max(match(width / count), STILL) if fits else -np.inf
    to_beat = max(CLEARLY * to_beat, CHANCE / (count * across)) if is_exact else to_beat
    if spare is not None and (width - spare) % count == 0:
        usual = even if is_exact and not spare else placed((width - spare) / count)
        to_beat = to_beat if usual is None else match((width - spare) / count) + CERTAIN
    for pitch in sorted(pitches.tolist(), key=lambda pitch: -match(pitch) * (1 + 0.05 * pitch.is_integer())):
        if match(pitch) > to_beat and (edges := placed(pitch)) is not None:
            return edges
    if usual is not None:
        return usual
    # Figures that fill their cells touch here and there.
    return even if crossings[even[1:-1]].mean() <= 0.3 * paint.mean() else None


def _crossings(paint: Mask) -> Floats:
    """For the edge to the left of each column and after the last, the share of it that runs through paint."""
    return np.pad((paint[:, :-1] & paint[:, 1:]).mean(axis=0), 1)
