"""The drawings as they were when patches were painted over them, which a later repainting must not undo."""

import re
from pathlib import Path

from charactergan.character.layout import ATTACHMENTS_FOLDER, IMPORTS_FOLDER
from charactergan.core.files import write_whole
from charactergan.core.names import numbered

ORIGINALS = Path(ATTACHMENTS_FOLDER, "_originals")


def originals_of(folder: Path, drawing: str) -> list[Path]:
    """Those kept here, and those that importing again has put aside, as paths from the folder."""
    name = Path(drawing)
    pattern = re.compile(rf"{re.escape(name.stem)}( \(\d+\))?{re.escape(name.suffix)}")
    homes = (folder / ORIGINALS, folder / IMPORTS_FOLDER)
    found = (path for home in homes for path in sorted(home.glob("*")) if pattern.fullmatch(path.name))
    return [path.relative_to(folder) for path in found]


def keep_original(folder: Path, drawing: str) -> None:
    name, data = Path(drawing), (folder / drawing).read_bytes()
    paths = (folder / ORIGINALS / f"{stem}{name.suffix}" for stem in numbered(name.stem, "{} ({})"))
    write_whole(next(path for path in paths if not path.exists() or path.read_bytes() == data), data)
