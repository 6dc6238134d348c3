"""What an artist has changed on the parts, and its record in the character folder, which training reads."""

import io
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from charactergan.character.layout import REPAINTED_FOLDER, files_in
from charactergan.core.alpha import premultiplied
from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.files import write_whole
from charactergan.core.plane import Complex, Flags
from charactergan.errors import CharacterGANError

UNCHANGED = 2.5 / 255  # a paint program's rounding


@dataclass(frozen=True, eq=False)
class Change:
    """Of one part's picture."""

    box: Canvas
    before: Pixels
    after: Pixels

    @cached_property
    def mask(self) -> Flags:
        return np.abs(premultiplied(self.after) - premultiplied(self.before)).max(2) > UNCHANGED


@dataclass(frozen=True, eq=False)
class Paint:
    version: str  # the start of the fingerprint of the model that was painted on
    keypoints: tuple[str, ...]
    points: Complex  # the pose that it was painted in
    parts: tuple[str, ...]
    changes: dict[int, Change]  # by part
    whole: bool = True  # or they show only what a drawing shows of each part


def kept_paints(folder: Path) -> dict[Path, Paint]:
    """Oldest first."""
    return {path: _read(path) for path in files_in(folder / REPAINTED_FOLDER) if path.suffix == ".npz"}


def keep_paint(folder: Path, paint: Paint) -> None:
    """As the newest, in place of what was read from the same file before."""
    kept = kept_paints(folder)
    number = 1 + max((int(path.stem) for path in kept if path.stem.isdecimal()), default=0)
    arrays = {name: np.array(getattr(paint, name)) for name in ("version", "keypoints", "points", "parts")}
    for part, change in paint.changes.items():
        arrays[f"corner.{part}"] = np.array([change.box.left, change.box.top])
        arrays[f"pictures.{part}"] = np.array([change.before, change.after])
    np.savez_compressed(file := io.BytesIO(), allow_pickle=False, **arrays)
    write_whole(folder / REPAINTED_FOLDER / f"{number}.npz", file.getvalue())
    for path, earlier in kept.items():
        if earlier.version == paint.version:
            path.unlink()


def _read(path: Path) -> Paint:
    try:
        arrays, changes = np.load(io.BytesIO(path.read_bytes()), allow_pickle=False), {}
        keypoints, parts = (tuple(arrays[name].tolist()) for name in ("keypoints", "parts"))
        for part in range(len(parts)):
            if f"corner.{part}" in arrays:
                before, after = arrays[f"pictures.{part}"]
                left, top = arrays[f"corner.{part}"].tolist()
                changes[part] = Change(Canvas(left, top, *before.shape[1::-1]), before, after)
        return Paint(str(arrays["version"]), keypoints, arrays["points"], parts, changes)
    except (BadZipFile, EOFError, LookupError, ValueError) as error:
        raise CharacterGANError(
            f"{path}: this record of repainted parts is damaged. Delete it, and repaint the parts again."
        ) from error
