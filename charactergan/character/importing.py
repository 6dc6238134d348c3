"""Bringing folders, files, grid sheets and animations into a character folder, cut out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise
from pathlib import Path

import numpy as np

from charactergan.character.canvas import Canvas, Pixels, reframed
from charactergan.character.cutting.backdrop import find_backdrop, find_paint, has_transparency
from charactergan.character.cutting.cutout import bones_of, cut_out
from charactergan.character.folder import refuse_too_many_pixels
from charactergan.character.labels import Labels, read_labels, save_labels
from charactergan.character.layout import drawings_folder, picture_names
from charactergan.character.names import folded
from charactergan.character.pictures import read_frames, read_picture, write_png
from charactergan.errors import CharacterGANError
from charactergan.limits import MAX_CANVAS_SIDE, MAX_DRAWING_SIDE, MAX_DRAWINGS

Grid = tuple[int, int]  # columns and rows


@dataclass(frozen=True, eq=False)
class Arrival:
    source: Path
    stem: str  # of its file in the character folder
    pixels: Pixels
    labels: Labels | None  # of the folder that it comes from, if they cover it


def import_drawings(sources: Sequence[Path], folder: Path, grid: Grid | None = None) -> list[str]:
    """Write the drawings as cut-out PNGs of one size, and return their names. Nothing is overwritten."""
    folder = drawings_folder(folder) if folder.is_dir() else folder
    arrivals = _gather(sources, folder, grid)
    labels = _joint_labels(folder, arrivals)
    bones = [
        bones_of(a.labels.skeleton, a.labels.poses[a.source.name]) if a.labels else None for a in arrivals
    ]
    cuts = cut_out([arrival.pixels for arrival in arrivals], bones)
    height, width = np.max([cut.shape[:2] for cut in cuts], axis=0).tolist()
    names = []
    for arrival, cut in zip(arrivals, cuts, strict=True):
        # Drawings of different sizes stand on one line, in the middle.
        box = Canvas((width - cut.shape[1]) // 2, height - cut.shape[0], cut.shape[1], cut.shape[0])
        name = _write_new(folder, arrival.stem, reframed(cut, box, Canvas(0, 0, width, height)))
        names.append(name)
        if labels and arrival.labels and name not in labels.labelled:
            theirs = arrival.labels.with_skeleton(labels.skeleton)
            pose = theirs.poses[arrival.source.name]
            moved = pose.with_points(np.add(pose.points, (box.left, box.top)))
            labels = labels.with_pose(name, moved, theirs.unplaced[arrival.source.name])
    if labels:
        save_labels(folder, labels)
    return names


def _gather(sources: Sequence[Path], folder: Path, grid: Grid | None) -> list[Arrival]:
    arrivals: list[Arrival] = []
    room = MAX_DRAWINGS - len(picture_names(folder))
    for path, labels in _files(sources):
        if path.parent.resolve() == folder.resolve():
            raise CharacterGANError(f"{path} is in {folder} already. Import into another folder.")
        first = len(arrivals)
        for number, pixels in _drawings_in(path, grid):
            arrivals.append(Arrival(path, f"{path.stem}_{number:02}", pixels, None))
            if len(arrivals) > room:
                raise CharacterGANError(f"{path}: a character may have at most {MAX_DRAWINGS} drawings.")
            refuse_too_many_pixels(path, [(a.pixels.shape[1], a.pixels.shape[0]) for a in arrivals])
        if len(arrivals) == first:
            raise CharacterGANError(f"{path}: the drawing is blank.")
        if len(arrivals) == first + 1 and not grid:
            arrivals[first] = replace(arrivals[first], stem=path.stem, labels=labels)
    if not arrivals:
        raise CharacterGANError(f"{', '.join(map(str, sources))}: there are no pictures to import.")
    return arrivals


def _files(sources: Sequence[Path]) -> Iterator[tuple[Path, Labels | None]]:
    for source in sources:
        if source.is_dir():
            inner, labels = drawings_folder(source), read_labels(source)
            yield from (
                (inner / name, labels if labels.skeleton.keypoints else None) for name in labels.poses
            )
        else:
            yield source, None


def _drawings_in(path: Path, grid: Grid | None) -> Iterator[tuple[int, Pixels]]:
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


def _joint_labels(folder: Path, arrivals: Sequence[Arrival]) -> Labels | None:
    """The labels that those arriving will join: the folder's, under the first skeleton that there is."""
    arriving = {arrival.source.parent: arrival.labels for arrival in arrivals if arrival.labels}
    if not arriving:
        return None
    folder.mkdir(parents=True, exist_ok=True)
    labels = read_labels(folder)
    for source, theirs in arriving.items():
        if not labels.skeleton.keypoints:
            labels = labels.with_skeleton(theirs.skeleton)
        known = set(map(folded, labels.skeleton.keypoints))
        if foreign := [name for name in theirs.skeleton.keypoints if folded(name) not in known]:
            raise CharacterGANError(f"{source}: the skeleton of {folder} has no {', '.join(foreign)}.")
    return labels


def _write_new(folder: Path, stem: str, pixels: Pixels) -> str:
    """Write the drawing under a free name, unless an earlier import left the very same one."""
    taken = {folded(path.name): path for path in folder.glob("*")}
    stem = stem.strip(". ").removesuffix(".labels") or "drawing"  # or it would not count as a drawing
    names = (f"{stem}.png" if number == 1 else f"{stem} ({number}).png" for number in count(1))
    while earlier := taken.get(folded(name := next(names))):
        if np.array_equal(read_picture(earlier), pixels):
            return earlier.name
    write_png(folder / name, pixels)
    return name
