"""attachments.csv, which lists a character folder's patches, props and drawn frames. Opens no picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import cast, get_args

from charactergan.character.layout import ATTACHMENTS_FILE, ATTACHMENTS_FOLDER, file_called
from charactergan.character.marks import LABEL, MIRRORED, SWITCH, parse_layer
from charactergan.character.poses_file import coordinate
from charactergan.character.problems import Problems
from charactergan.character.table import Row, read_rows, write_tables
from charactergan.core.limits import MAX_ATTACHMENTS, MAX_COORDINATE
from charactergan.core.names import folded
from charactergan.core.skeleton import Skeleton
from charactergan.core.switches import FRAME, Kind, Switch
from charactergan.errors import CharacterGANError

COLUMNS = ("kind", "label", "file", "drawing", "keypoint", "x", "y", "turn")
Cells = dict[str, str]  # of one row, by column


@dataclass(frozen=True)
class Entry:
    place: str  # where the file says so, for messages
    kind: Kind
    switch: str
    state: str
    path: Path
    drawing: str  # that a patch or prop was painted over; a whole repainted one is found without it
    keypoint: str  # that it rides on; if empty, a patch's is found and a drawn frame stays on the canvas
    grip: complex | None  # the point of a prop or drawn frame that lies on the keypoint
    layer: int | None  # a prop's usual one; None is its keypoint's
    turn: float  # in degrees clockwise, which makes a prop's picture point up

    @property
    def label(self) -> str:
        return f"{self.switch}:{self.state}" + ("" if self.layer is None else f"@{self.layer}")

    @property
    def key(self) -> tuple[str, str]:
        return folded(self.switch), folded(self.state)


def read_entries(folder: Path, problems: Problems) -> list[Entry]:
    entries: dict[tuple[str, str], Entry] = {}
    _, columns, rows = _table(folder)
    for row in rows:
        with problems.noting():
            cells = dict(zip(columns, row.cells, strict=False))
            entry = entry_of(row.place, cells, _inside(folder, row.place, cells.get("file", "")))
            if (first := entries.setdefault(entry.key, entry)) is not entry:
                raise CharacterGANError(
                    f"{row.place}: {entry.switch}:{entry.state} is given twice, first at {first.place}."
                )
    return list(entries.values())


def entry_of(place: str, cells: Cells, path: Path) -> Entry:
    cells = dict.fromkeys(COLUMNS, "") | cells
    kind = folded(cells["kind"])
    if kind not in get_args(Kind):
        raise CharacterGANError(f'{place}: the kind is "{cells["kind"]}". It is patch, prop or frame.')
    switch, state, layer = _label(place, kind, cells["label"], path.stem)
    x, y, turn = (coordinate(place, name, cells[name] or "0", cure="") for name in ("x", "y", "turn"))
    if not all(abs(number) <= MAX_COORDINATE for number in (x, y, turn)):
        raise CharacterGANError(f"{place}: x, y and turn lie between -{MAX_COORDINATE} and {MAX_COORDINATE}.")
    drawing, keypoint, grip = cells["drawing"], cells["keypoint"], complex(x, y) if cells["x"] else None
    if kind == "prop" and not keypoint:
        raise CharacterGANError(f"{place}: {state} needs the keypoint that holds it, such as a hand.")
    if bool(cells["x"]) != bool(cells["y"]) or (kind == "frame" and keypoint and grip is None):
        raise CharacterGANError(
            f"{place}: {state} needs both x and y, the point of it that is on the keypoint."
        )
    if kind != "prop" and (turn or layer is not None):
        raise CharacterGANError(f"{place}: {state} is no prop, so it takes neither a layer nor a turn.")
    return Entry(place, cast(Kind, kind), switch, state, path, drawing, keypoint, grip, layer, turn)


def switches_of(entries: Sequence[Entry], problems: Problems) -> dict[str, Switch]:
    """By their folded names."""
    switches: dict[str, Switch] = {}
    for entry in entries:
        switch = switches.get(folded(entry.switch), Switch(entry.switch, entry.kind, ()))
        if switch.kind != entry.kind:
            problems.errors.append(f"{entry.place}: {switch.name} is a {switch.kind}, and cannot be both.")
        switches[folded(entry.switch)] = replace(switch, states=(*switch.states, entry.state))
    return switches


def keypoint_of(entry: Entry, skeleton: Skeleton) -> int | None:
    """A patch whose switch has a keypoint's name rides on that one."""
    if entry.keypoint:
        return skeleton.index_of(entry.keypoint)
    is_namesake = entry.kind == "patch" and folded(entry.switch) in map(folded, skeleton.keypoints)
    return skeleton.index_of(entry.switch) if is_namesake else None


def add_rows(folder: Path, added: Sequence[Cells]) -> None:
    """Each takes the place of the row with its label. Titles and columns of the artist's own stay."""
    titles, columns, rows = _table(folder)
    columns += [column for column in COLUMNS if column not in columns]
    keyed: dict[tuple[str, str], Sequence[str]] = {}
    new = [Row(str(folder), tuple(cells.get(column, "") for column in columns)) for cells in added]
    for row in [*rows, *new]:
        keyed[_key(row, columns)] = row.cells
    if len(keyed) + len(titles) >= MAX_ATTACHMENTS:
        raise CharacterGANError(f"{folder}: {ATTACHMENTS_FILE} may have at most {MAX_ATTACHMENTS} rows.")
    table = [*(title.cells for title in titles), columns, *keyed.values()]
    write_tables({file_called(folder, ATTACHMENTS_FILE): table})


def remove_row(folder: Path, switch: str, state: str) -> None:
    titles, columns, rows = _table(folder)
    others = [row.cells for row in rows if _key(row, columns) != (folded(switch), folded(state))]
    if len(others) < len(rows):
        table = [*(title.cells for title in titles), columns, *others]
        write_tables({file_called(folder, ATTACHMENTS_FILE): table})


def _key(row: Row, columns: Sequence[str]) -> tuple[str, str]:
    cells = dict(zip(columns, row.cells, strict=False))
    return entry_of(row.place, cells, Path(PureWindowsPath(cells.get("file", "")).name)).key


def _table(folder: Path) -> tuple[list[Row], list[str], list[Row]]:
    """The rows above the header, the columns that it names, and the rows below it."""
    path = file_called(folder, ATTACHMENTS_FILE)
    rows = read_rows(path, columns=3) if path.exists() else []
    if len(rows) > MAX_ATTACHMENTS:
        raise CharacterGANError(f"{path}: {len(rows)} rows, and the limit is {MAX_ATTACHMENTS}.")
    for index, row in enumerate(rows):
        if {"kind", "file"} <= set(columns := [folded(cell) for cell in row.cells]):
            return rows[:index], columns, rows[index + 1 :]
    return [], list(COLUMNS), rows


def _label(place: str, kind: str, label: str, stem: str) -> tuple[str, str, int | None]:
    """Of `switch[:state][@layer]`, where the file's name stands in for a missing state."""
    parts = LABEL.fullmatch(f"{FRAME}:{label}" if kind == "frame" and ":" not in label else label)
    assert parts
    switch, state = (" ".join(text.split()) for text in (parts["keypoint"], parts["state"] or stem))
    switch = bracketed["name"].strip() if (bracketed := SWITCH.fullmatch(switch)) else switch
    if not (switch and state) or "@" in state or folded(f"({switch})") == MIRRORED or state == "(default)":
        raise CharacterGANError(f'{place}: "{label}" cannot name {stem}. Write a label such as Mouth:open.')
    if (kind == "frame") != (folded(switch) == folded(FRAME)):
        raise CharacterGANError(f"{place}: drawn frames, and nothing else, are in the switch {FRAME}.")
    layer = None if parts["layer"] is None else parse_layer(place, parts["layer"])
    return FRAME if kind == "frame" else switch, state, layer


def _inside(folder: Path, place: str, file: str) -> Path:
    """So that the folder holds all of the character, and opens alike on any system."""
    given = PureWindowsPath(file)  # which splits at both kinds of slash
    if not given.parts or given.anchor or ".." in given.parts or ":" in file:  # as in a/C:/b
        raise CharacterGANError(
            f'{place}: the file is "{file}". Name one inside the character folder, such as '
            f"{ATTACHMENTS_FOLDER}/sword.png."
        )
    path = folder
    for part in given.parts:
        others = path.iterdir() if path.is_dir() and not (path / part).exists() else ()
        path = next((other for other in others if folded(other.name) == folded(part)), path / part)
    return path
