"""CSV files as spreadsheets save them and as people type them."""

import csv
import io
import re
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from charactergan.core.files import replacing_all, require_file
from charactergan.core.limits import MAX_LABEL_FILE_BYTES
from charactergan.core.names import folded
from charactergan.errors import CharacterGANError

Table = Iterable[Sequence[str | float]]
DELIMITERS = ",;\t|"
# A spreadsheet runs a cell that starts like this, unless an apostrophe stands before it.
FORMULA = re.compile(r"'*[=+\-@]")


@dataclass(frozen=True, slots=True)
class Row:
    place: str  # the file and line, for messages
    cells: tuple[str, ...]

    @classmethod
    def of(cls, path: Path, line: int, cells: Iterable[str]) -> "Row":
        return cls(f"{path}, line {line}", tuple(map(_unguarded, cells)))

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_bytes(path: Path) -> bytes:
    require_file(path, "label", MAX_LABEL_FILE_BYTES)
    return path.read_bytes()


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CharacterGANError(
            f"{path}, line {line}: not UTF-8 text. Save the file again as UTF-8."
        ) from None


def read_rows(path: Path, columns: int) -> list[Row]:
    """The rows that are not blank."""
    rows = (Row.of(path, line, cells) for line, cells in read_cells(path, columns))
    return [row for row in rows if any(row.cells)]


def read_cells(path: Path, columns: int) -> Generator[tuple[int, list[str]], None, None]:
    """Each line's number and bare cells, split at whichever delimiter gives most lines `columns` cells."""
    sample = read_text(path)[:20_000].splitlines()
    delimiter = max(DELIMITERS, key=lambda d: sum(line.count(d) >= columns - 1 for line in sample))
    with path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
        try:
            yield from ((reader.line_num, cells) for cells in reader)
        except csv.Error as error:
            raise CharacterGANError(f"{path}, line {reader.line_num}: not a CSV file ({error}).") from None


def read_pairs(path: Path, headings: tuple[str, str]) -> list[Row]:
    """Two cells a row, in the order of `headings`. Whatever stands above such a header is a title."""
    rows = read_rows(path, columns=2)
    names = [[folded(cell) for cell in row.cells] for row in rows]
    header = next((at for at, cells in enumerate(names) if set(headings) <= set(cells)), -1)
    columns = (0, 1) if header < 0 else tuple(map(names[header].index, headings))
    return [Row(row.place, tuple(map(row.cell, columns))) for row in rows[header + 1 :]]


def has_headings(path: Path, headings: tuple[str, str]) -> bool:
    try:
        return any(set(headings) <= set(map(folded, row.cells)) for row in read_rows(path, columns=2))
    except CharacterGANError:
        return False


def write_tables(tables: Mapping[Path, Table]) -> None:
    """All of them or none, since they name each other's keypoints."""
    with replacing_all(tables) as scratch:
        for path, rows in tables.items():
            scratch[path].write_bytes(encode_table(rows))


def encode_table(rows: Table) -> bytes:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(map(_guarded, row) for row in rows)
    return text.getvalue().encode()


def _guarded(cell: str | float) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if FORMULA.match(cell) else cell
    return repr(float(cell)).removesuffix(".0")


def _unguarded(cell: str) -> str:
    cell = cell.strip()
    return cell.removeprefix("'") if FORMULA.match(cell) else cell
