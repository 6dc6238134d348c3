"""`clip.json`: the list of a clip folder's frames, and what they were drawn from."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from charactergan.core.files import write_whole
from charactergan.errors import CharacterGANError

RECORD = "clip.json"
VERSION_KEY, VERSION = "charactergan_clip", 1
Record = dict[str, Any]


@dataclass(frozen=True)
class Source:
    """A poses file or a model. It stays the same one if it is edited, or if it is moved, but not both."""

    path: Path
    digest: str

    def entry(self, folder: Path) -> list[str]:
        """With its path from `folder`, so that the whole project can be moved."""
        path, here = self.path.resolve(), folder.resolve()
        return [
            Path(os.path.relpath(path, here) if path.drive == here.drive else path).as_posix(),
            self.digest,
        ]


def read_record(folder: Path) -> Record:
    path = folder / RECORD
    try:
        record = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise CharacterGANError(f"{path}: not JSON ({error}).") from None
    if not isinstance(record, dict) or VERSION_KEY not in record:
        raise CharacterGANError(f"{path} is not CharacterGAN's. Move it, or choose another folder.")
    if record[VERSION_KEY] != VERSION:
        raise CharacterGANError(f"{path}: a newer CharacterGAN wrote this clip. Update to open it.")
    files = record.get("frames")
    if not isinstance(files, list) or not all(
        isinstance(f, str) and Path(f).name == f and f.endswith(".png") for f in files
    ):
        raise CharacterGANError(f'{path}: "frames" must list the names of PNG files in this folder.')
    sources = record.get("sources", [])
    if not isinstance(record.get("drawn", {}), dict) or not (
        isinstance(sources, list) and all(isinstance(each, list) and len(each) == 2 for each in sources)
    ):
        raise CharacterGANError(f'{path}: "sources" or "drawn" is damaged.')
    return record


def write_record(folder: Path, record: Record) -> None:
    """One entry a line, so that the few which people edit are at the top."""
    entries = ({VERSION_KEY: VERSION} | record).items()
    lines = (f" {json.dumps(key)}: {json.dumps(value, default=int)}" for key, value in entries)
    write_whole(folder / RECORD, ("{\n" + ",\n".join(lines) + "\n}\n").encode())
