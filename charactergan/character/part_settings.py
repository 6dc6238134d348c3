"""part_settings.csv: what the artist says of whole parts. Needs only numpy."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from pathlib import Path

from charactergan.character.layout import PART_SETTINGS_FILE, file_called
from charactergan.character.table import Table, read_rows
from charactergan.core.names import folded
from charactergan.errors import CharacterGANError

HEADINGS = ("part", "setting", "other")
RIGID, REMOVABLE, IN_FRONT, BEHIND = "rigid", "removable", "in front of", "behind"
FLAGS, ORDERS = (RIGID, REMOVABLE), (IN_FRONT, BEHIND)
BEHIND_PART = "Behind"  # a cape or a backpack that the cut has found by itself


@dataclass(frozen=True)
class PartSetting:
    part: str  # its name, or one of its keypoints
    setting: str
    other: str = ""  # the part that an order is about


def read_part_settings(folder: Path | None) -> tuple[PartSetting, ...]:
    if not folder or not (path := file_called(folder, PART_SETTINGS_FILE)).exists():
        return ()
    rows, settings = read_rows(path, columns=2), []
    words = [[*map(folded, row.cells)] for row in rows]
    header = next((n for n, cells in enumerate(words) if {*HEADINGS[:2]} <= {*cells}), -1)
    columns = [*words[header], *HEADINGS] if header >= 0 else HEADINGS
    for row in rows[header + 1 :]:
        part, setting, other = (row.cell(columns.index(heading)) for heading in HEADINGS)
        setting = folded(setting)
        if not part or setting not in (ORDERS if other else FLAGS):
            raise CharacterGANError(
                f'{row.place}: a row is a part, and then "{RIGID}" or "{REMOVABLE}", '
                f'or "{IN_FRONT}" or "{BEHIND}" and another part.'
            )
        settings.append(PartSetting(part, setting, other))
    return tuple(settings)


def setting_tables(folder: Path, settings: Iterable[PartSetting]) -> dict[Path, Table]:
    return {file_called(folder, PART_SETTINGS_FILE): [HEADINGS, *map(astuple, settings)]}
