"""Figures that lie on a sheet at uneven distances, each put in a cell of its own and in register."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from charactergan.character.cutting.masks import distance_to, nearest_labels, pieces_of, without_holes
from charactergan.character.importing.grids import Cells, Grid, matches
from charactergan.character.importing.sheet import Sheet
from charactergan.core.canvas import Canvas, Pixels, reframed, union
from charactergan.core.masks import box_of, extent

REACHES = (0, 0.01, 0.02, 0.04)  # of a cell: how far apart one figure's pieces may be, tried in turn
SMALLEST, LARGEST = 0.3, 1.8  # a figure's area, beside the largest and beside the median
ASTRAY = 0.06  # of a figure's height
ALIKE = 0.4  # the correlation of two figures that share much of their edges
MARGIN = 0.1


def is_scattered(sheet: Sheet, cells: Cells) -> bool:
    """Whether most figures lie elsewhere in their cells than the others. A lunge does not count."""
    pictures = [reframed(sheet.shades, Canvas.of(sheet.shades), box) for box in cells.boxes]
    height = min(box.height for box in cells.boxes)
    pictures = [picture[:height] for picture in pictures if picture[:height].any()]
    if len(pictures) < 3:
        return False
    found = [matches(*pair) for pair in pairwise(pictures)]
    as_cut, at_best = np.mean([(match[0], match.max()) for match in found], axis=0)
    if not cells.is_even and at_best > ALIKE and as_cut < 0.5 * at_best:
        return True
    middles = np.array([np.average(np.arange(p.shape[1]), weights=p.sum(axis=0)) for p in pictures])
    size = np.median([extent(picture) for picture in pictures])
    # It may stand on one spot, or travel at one pace.
    astray = min(np.median(np.abs(values - np.median(values))) for values in (middles, np.diff(middles)))
    return bool(astray > ASTRAY * size)


def is_crowded(sheet: Sheet, cells: Cells) -> bool:
    """Whether many cells hold more than one figure."""
    counts = []
    for box in cells.boxes:
        if (paint := reframed(sheet.shades, Canvas.of(sheet.shades), box) > 0).any():
            areas = pieces_of(without_holes(distance_to(paint) < 0.01 * extent(paint) + 1))[1][:, -1]
            counts.append(int(np.sum(areas > 0.6 * areas.max())))
    return sum(count > 1 for count in counts) > 0.15 * len(counts)


def loose_figures(sheet: Sheet, grid: Grid) -> list[Pixels | None]:
    """In reading order, with None where a row ends early. Empty if they do not make that grid."""
    size = np.sqrt(sheet.paint.size / np.prod(grid))
    clearance = distance_to(sheet.paint)
    for reach in REACHES:
        pieces, stats = pieces_of(without_holes(clearance <= reach * size))
        areas = stats[:, -1]
        is_figure = areas > SMALLEST * areas.max()
        if not is_figure.any() or areas.max() > LARGEST * np.median(areas[is_figure]):
            continue
        rows = _in_rows({int(n): Canvas(*stats[n, :4].tolist()) for n in np.flatnonzero(is_figure)})
        if (max(map(len, rows)), len(rows)) == grid:
            return _in_register(sheet, _owners(pieces, is_figure), rows)
    return []


def _in_rows(boxes: dict[int, Canvas]) -> list[list[int]]:
    rows: list[list[int]] = []
    for figure in sorted(boxes, key=lambda figure: boxes[figure].top + boxes[figure].bottom):
        middle = (boxes[figure].top + boxes[figure].bottom) / 2
        if not rows or middle > np.median([boxes[other].bottom for other in rows[-1]]):
            rows.append([])
        rows[-1].append(figure)
    return [sorted(row, key=lambda figure: boxes[figure].left + boxes[figure].right) for row in rows]


def _owners(pieces: NDArray[np.int32], is_figure: NDArray[np.bool_]) -> NDArray[np.int32]:
    """For each pixel, the figure that it goes with. A loose piece goes whole to the nearest."""
    distances, nearest = nearest_labels(pieces * is_figure[pieces])
    painted = pieces > 0
    order = np.argsort(-distances[painted])
    owners = np.zeros(len(is_figure), np.int32)
    owners[pieces[painted][order]] = nearest[painted][order]
    return nearest_labels(owners[pieces])[1]


def _in_register(sheet: Sheet, owners: NDArray[np.int32], rows: list[list[int]]) -> list[Pixels | None]:
    whole = Canvas.of(sheet.pixels)
    boxes = {n: box_of(sheet.paint & (owners == n)) for row in rows for n in row}
    floors: dict[int, int] = {}
    for row in rows:
        bottoms = np.array([boxes[n].bottom for n in row])
        floor, height = int(np.percentile(bottoms, 75, method="nearest")), max(boxes[n].height for n in row)
        # Where most of a row stands on one line, the others are in the air.
        is_level = np.mean(np.abs(bottoms - floor) <= 0.01 * height) > 0.5
        floors |= {n: floor if is_level else boxes[n].bottom for n in row}
    upright = union([Canvas(0, box.top - floors[n], box.width, box.height) for n, box in boxes.items()])
    width, origins = upright.width, {}
    template = np.zeros((upright.height, 3 * width), np.float32)
    for n, box in boxes.items():
        around = Canvas(
            (box.left + box.right - 3 * width) // 2, floors[n] + upright.top, 3 * width, upright.height
        )
        shades = reframed(sheet.shades * (owners == n), whole, around)
        shifts = np.array(sorted(range(-width // 2, width // 2 + 1), key=abs))
        shift = int(shifts[matches(template, shades)[shifts].argmax()])
        template += np.roll(shades, -shift, axis=1)
        origins[n] = around.left + shift
    cell = union(
        [Canvas(b.left - origins[n], b.top - floors[n], b.width, b.height) for n, b in boxes.items()]
    )
    cell = cell.grown(round(MARGIN * max(cell.width, cell.height)) + 1)
    cells = {
        n: sheet.cell(
            Canvas(cell.left + origins[n], cell.top + floors[n], cell.width, cell.height), owners == n
        )
        for n in boxes
    }
    columns = max(map(len, rows))
    return [cells[row[k]] if k < len(row) else None for row in rows for k in range(columns)]
