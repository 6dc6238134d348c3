"""Editing parts.csv: its rows as they stand, and how they follow a repainted picture."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from charactergan.character.layout import HINTS_FILE, file_called, picture_called, picture_names
from charactergan.character.poses_file import read_marks
from charactergan.character.problems import Problems
from charactergan.character.table import Table


@dataclass(frozen=True)
class Spot:
    label: str  # see `Hint.label`
    at: complex
    drawing: str


Spots = tuple[Spot, ...]


def read_spots(folder: Path) -> Spots:
    path, problems, pictures = file_called(folder, HINTS_FILE), Problems(), picture_names(folder)
    marks = read_marks(path, problems) if path.exists() and path.stat().st_size else []
    problems.errors += [f"{mark.place}: a spot needs both x and y." for mark in marks if not mark.point]
    problems.raise_errors()
    meant = {name: picture_called(name, pictures) or name for name in {mark.pose for mark in marks}}
    return tuple(Spot(mark.keypoint, complex(*mark.point), meant[mark.pose]) for mark in marks if mark.point)


def spot_tables(folder: Path, spots: Iterable[Spot]) -> dict[Path, Table]:
    rows: Table = [[s.label, round(s.at.real, 1), round(s.at.imag, 1), s.drawing] for s in spots]
    return {file_called(folder, HINTS_FILE): rows}


def on_repainting(spots: Spots, earlier: str, name: str, scale: float, shift: complex) -> Spots:
    """With those of the drawing `earlier` on its repainting `name`, unless that has others of its own."""
    if name != earlier and any(spot.drawing == name for spot in spots):
        return spots
    moved = [Spot(spot.label, spot.at * scale + shift, name) for spot in spots if spot.drawing == earlier]
    return (*(spot for spot in spots if spot.drawing != name), *moved) if moved else spots
