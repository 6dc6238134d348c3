"""Where each imported drawing came from, and how it looked then."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from charactergan.character.layout import IMPORTS_FOLDER
from charactergan.errors import CharacterGANError

VERSION = 1


@dataclass(frozen=True)
class Entry:
    source: str  # the file and the folder that it is in, so that the project can be moved
    pose: str
    arrived: str  # the digest of what the source held
    written: str  # that of the drawing's pixels
    layers: str  # that of its layers' file, or ""


def ledger_file(folder: Path) -> Path:
    return folder / IMPORTS_FOLDER / "sources.json"


def source_key(path: Path) -> str:
    return "/".join(path.resolve().parts[-2:])


def read_ledger(folder: Path) -> dict[str, Entry]:
    """By the drawing's name."""
    path = ledger_file(folder)
    if not path.exists():
        return {}
    try:
        ledger = json.loads(path.read_bytes())
        if ledger["version"] > VERSION:
            raise CharacterGANError(
                f"{path} was written by a later release. Upgrade to import into this folder."
            )
        return {
            name: Entry(**{key: str(text) for key, text in entry.items()})
            for name, entry in ledger["drawings"].items()
        }
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise CharacterGANError(
            f"{path} cannot be read ({error}). If you delete it, repainted drawings arrive as new ones."
        ) from None


def encode_ledger(entries: Mapping[str, Entry]) -> bytes:
    drawings = {name: asdict(entry) for name, entry in sorted(entries.items())}
    return json.dumps({"version": VERSION, "drawings": drawings}, indent=1).encode() + b"\n"
