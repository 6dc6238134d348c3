"""Which files an export may write and remove: its own, which carry its mark."""

import re
import zlib
from collections.abc import Collection, Iterable
from pathlib import Path

from charactergan.core.files import require_replaceable
from charactergan.errors import CharacterGANError

SHEET_MARK = re.compile(rb"CharacterGAN [0-9a-f]{8} (sheet|gif|webp)")


def mark_of(output: Path, kind: str = "") -> str:
    """Tells the files of the export called `output` from the user's, and from another export's."""
    return f"CharacterGAN {zlib.crc32(output.stem.casefold().encode()):08x} {kind}"


def is_sheet(path: Path) -> bool:
    """An export that was put among its own frames must not become one of them."""
    return bool(SHEET_MARK.search(path.read_bytes()))


def require_ours(paths: Iterable[Path], output: Path) -> None:
    """`output` may be any earlier export, since it was asked for by name. The others must be its own."""
    for path in paths:
        if path == output:
            require_replaceable(path, "sheet or animation", is_sheet)
        elif path.exists() and not _carries(path, mark_of(output)):
            raise CharacterGANError(
                f"{path} is in the way, and no earlier export of {output.name} wrote it. "
                "Move it, or choose another name."
            )


def remove_stale(output: Path, mark: str, written: Collection[Path]) -> None:
    """Remove the pages, clips and side files that only an earlier export of this name and kind had."""
    ours = re.compile(rf"{re.escape(output.stem)}(-.+|\.clips\.json|\.html)")
    # By identity, since a disk may ignore letter case or respell accents.
    kept = {path.stat().st_ino for path in written}
    for path in output.parent.iterdir():
        if ours.fullmatch(path.name) and _carries(path, mark) and path.stat().st_ino not in kept:
            path.unlink()


def _carries(path: Path, mark: str) -> bool:
    return path.is_file() and mark.encode() in path.read_bytes()
