"""Reading what is to be imported."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.character.importing.cells import frames_and_cells
from charactergan.character.importing.grids import Grid
from charactergan.character.labels import Labels, read_labels
from charactergan.character.layered.extraction import drawings_in
from charactergan.character.layered.figures import Poses
from charactergan.character.layered.formats import EXPORTS, is_layered
from charactergan.character.layered.stored import stored_layers
from charactergan.character.layout import drawings_folder, files_in
from charactergan.core.canvas import Pixels
from charactergan.core.names import folded
from charactergan.errors import CharacterGANError


@dataclass(frozen=True, eq=False)
class Arrival:
    source: Path
    name: str  # of the pose; its file is named after this
    pixels: Pixels
    layers: tuple[ArtLayer, ...] = ()
    labels: Labels | None = None  # of the folder that it comes from, if they cover it
    is_flat: bool = False  # from a plain picture file

    @cached_property
    def digest(self) -> str:
        return digest_of(self.pixels, *(layer.pixels for layer in self.layers))


def digest_of(*pictures: Pixels) -> str:
    digest = hashlib.sha256()
    for pixels in pictures:
        digest.update(repr(pixels.shape).encode())
        digest.update(np.ascontiguousarray(pixels).data)
    return digest.hexdigest()[:32]


def arrivals_from(
    sources: Sequence[Path], folder: Path, grid: Grid | None, poses: Poses, note: Callable[[str], None]
) -> Iterator[Arrival]:
    files = [file for source in sources for file in _files(source, note)]
    if not files:
        raise CharacterGANError(f"{', '.join(map(str, sources))}: there are no pictures to import.")
    for path, labels in files:
        if is_layered(path):
            arrivals = _layered(path, grid, poses, note)
        elif path.parent.resolve() == folder.resolve():
            raise CharacterGANError(f"{path} is in {folder} already. Import into another folder.")
        else:
            arrivals = _flat(path, grid, labels, note)
        if not (first := next(arrivals, None)):
            raise CharacterGANError(f"{path}: the drawing is blank.")
        yield from chain([first], arrivals)


def _files(source: Path, note: Callable[[str], None]) -> list[tuple[Path, Labels | None]]:
    if not source.is_dir():
        return [(source, None)]
    inner, labels = drawings_folder(source), read_labels(source)
    pictures = [inner / name for name in labels.poses]
    layered = [path for path in files_in(inner) if is_layered(path)]
    readable = [] if labels.labelled else [path for path in layered if path.suffix.lower() not in EXPORTS]
    # A picture beside a layered file of its name is an export of it.
    originals = {folded(path.stem) for path in readable}
    chosen = [*readable, *(path for path in pictures if folded(path.stem) not in originals)] or layered
    taken = {folded(path.stem) for path in chosen}
    if others := [path.name for path in layered if folded(path.stem) not in taken]:
        note(f"{source}: not imported with the rest: {', '.join(others)}.")
    return [(path, labels if labels.skeleton.keypoints else None) for path in chosen]


def _flat(
    path: Path, grid: Grid | None, labels: Labels | None, note: Callable[[str], None]
) -> Iterator[Arrival]:
    cells = frames_and_cells(path, grid, may_halve=labels is None)  # labels are in its own pixels
    arrivals = (Arrival(path, f"{path.stem}_{number:02}", pixels, is_flat=True) for number, pixels in cells)
    first = list(islice(arrivals, 2))
    if len(first) == 1 and not grid:
        layers = stored_layers(path, first[0].pixels, note)
        first = [replace(first[0], name=path.stem, layers=layers, labels=labels)]
    return chain(first, arrivals)


def _layered(path: Path, grid: Grid | None, poses: Poses, note: Callable[[str], None]) -> Iterator[Arrival]:
    if grid:
        raise CharacterGANError(
            f"{path}: a grid is for flat sheets. Give each pose a group, or export a PNG."
        )
    seen: dict[str, str] = {}
    for drawing in drawings_in(path, poses, note):
        if (look := digest_of(drawing.pixels)) in seen:
            note(f'{path.name}: "{drawing.name}" is left out, since it repeats "{seen[look]}".')
        else:
            seen[look] = drawing.name
            yield Arrival(path, drawing.name, drawing.pixels, drawing.layers)
