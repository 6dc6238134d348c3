"""The two files that hold a character's bones and layers. Needs only numpy."""

from collections.abc import Iterable, Sequence
from itertools import dropwhile
from pathlib import Path

from charactergan.character.layout import BONES_FILE, LAYERS_FILE, file_called
from charactergan.character.marks import MIRRORED, parse_layer
from charactergan.character.problems import Problems
from charactergan.character.table import Row, Table, read_rows
from charactergan.core.limits import MAX_KEYPOINTS
from charactergan.core.names import folded, spellings
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError


def read_skeleton(
    folder: Path, labelled: Sequence[str], bones: Sequence[tuple[str, str]], problems: Problems
) -> Skeleton:
    """The folder's skeleton, without states. Where it has no file of bones, the label files' own stand in."""
    bones_file, layers_file = file_called(folder, BONES_FILE), file_called(folder, LAYERS_FILE)
    layer_rows = _rows(layers_file, problems)
    # Titles and headers are the leading rows that name no keypoint.
    used = set(map(folded, labelled))
    layer_rows = list(
        dropwhile(lambda r: folded(r.cell(0)) not in used and not r.cell(1)[:1].isdigit(), layer_rows)
    )
    used |= {folded(row.cell(0)) for row in layer_rows}
    bone_rows = _rows(bones_file, problems)
    bone_rows = list(dropwhile(lambda row: used and used.isdisjoint(map(folded, row.cells)), bone_rows))

    if bone_rows:
        bones = [(row.cell(0), cell) for row in bone_rows for cell in row.cells[1:] if row.cell(0) and cell]
        listed = [row.cell(0) for row in bone_rows]
    else:
        listed = [*(row.cell(0) for row in layer_rows), *labelled]
    names = spellings(name for name in [*listed, *(end for bone in bones for end in bone)] if name)
    check_keypoint_names(str(bones_file if bone_rows else folder), list(names.values()))
    indices = {name: index for index, name in enumerate(names)}
    ends = [(indices[folded(a)], indices[folded(b)]) for a, b in bones]
    return Skeleton(
        keypoints=tuple(names.values()),
        bones=tuple(sorted({(min(a, b), max(a, b)) for a, b in ends if a != b})),
        layers=_layers(layers_file, layer_rows, names, problems),
        states=(("",),) * len(names),
    )


def skeleton_tables(folder: Path, skeleton: Skeleton) -> dict[Path, Table]:
    names = skeleton.keypoints
    check_keypoint_names(str(folder), names)
    bones = ([name, *(names[n] for n in skeleton.neighbours(index))] for index, name in enumerate(names))
    layers = zip(names, skeleton.layers, strict=True)
    return {file_called(folder, BONES_FILE): bones, file_called(folder, LAYERS_FILE): layers}


def check_keypoint_names(place: str, names: Sequence[str]) -> None:
    """Refuse names that could not be written to keypoints.csv and read back."""
    if len(names) > MAX_KEYPOINTS:
        raise CharacterGANError(f"{place}: {len(names)} keypoints, and the limit is {MAX_KEYPOINTS}.")
    taken = {"", MIRRORED}
    for name in names:
        if folded(name) in taken or {":", "@"} & set(name):
            raise CharacterGANError(
                f'{place}: a keypoint cannot be called "{name}". Each needs its own name, without : or @.'
            )
        taken.add(folded(name))


def _rows(path: Path, problems: Problems) -> list[Row]:
    with problems.noting():
        if path.exists():
            return read_rows(path, columns=2)
    return []


def _layers(path: Path, rows: Iterable[Row], names: dict[str, str], problems: Problems) -> tuple[int, ...]:
    layers: dict[str, int] = {}
    for row in rows:
        with problems.noting():
            name, layer = folded(row.cell(0)), parse_layer(row.place, row.cell(1))
            if name not in names:
                raise CharacterGANError(
                    f'{row.place}: the skeleton has no keypoint "{row.cell(0)}". '
                    f"It has {', '.join(names.values())}."
                )
            if layers.setdefault(name, layer) != layer:
                raise CharacterGANError(f"{row.place}: {row.cell(0)} already has layer {layers[name]}.")
    if lacking := [spelling for name, spelling in names.items() if name not in layers]:
        problems.warnings.append(f"{path}: no layer is given for {', '.join(lacking)}, so 0 is used.")
    return tuple(layers.get(name, 0) for name in names)
