"""Which files an export may write and remove: its own, which carry its mark, and are no copy and unedited."""

import re
import zlib
from collections.abc import Collection, Iterable
from pathlib import Path

from charactergan.core.files import require_replaceable
from charactergan.core.names import folded
from charactergan.core.png_note import was_edited
from charactergan.errors import CharacterGANError

SHEET_MARK = re.compile(rb"CharacterGAN [0-9a-f]{8} (sheet|gif|webp)")
NAME_MARK = re.compile(rb"CharacterGAN [0-9a-f]{8} \w+ as ([0-9a-f]{8})")
SCENE_END = "-hitboxes.tscn"
SEAL = re.compile(rb"; CharacterGAN [0-9a-f]{8} sheet, checksum ([0-9a-f]{8})\n")


def mark_of(output: Path, kind: str = "") -> str:
    """Tells the files of the export called `output` from the user's, and from another export's."""
    return f"CharacterGAN {zlib.crc32(output.stem.casefold().encode()):08x} {kind}"


def picture_mark(mark: str, picture: Path) -> str:
    """With the picture's own name, which tells it from a copy such as hero-approved.png."""
    return f"{mark} as {_name_digest(picture)}"


def sealed(text: str, mark: str) -> str:
    """With a last comment that tells whether the text has been edited. Godot drops it when it saves."""
    return f"{text}; {mark}, checksum {zlib.crc32(text.encode()):08x}\n"


def is_sheet(path: Path) -> bool:
    """An export that was put among its own frames must not become one of them."""
    return bool(SHEET_MARK.search(path.read_bytes()))


def require_ours(paths: Iterable[Path], output: Path) -> None:
    """`output` may be any earlier export, since it was asked for by name. The others must be its own."""
    for path in filter(Path.exists, paths):
        if path.is_file() and _was_edited(path.read_bytes()):
            raise CharacterGANError(f"{path} has been edited. Move it, or choose another name.")
        if path == output:
            require_replaceable(path, "sheet or animation", is_sheet)
        elif not (_is_ours(path, mark_of(output)) or _lost_its_mark(path, output)):
            raise CharacterGANError(
                f"{path} is in the way, and no earlier export of {output.name} wrote it. "
                "Move it, or choose another name."
            )


def remove_stale(output: Path, mark: str, written: Collection[Path]) -> None:
    """Remove the pages, clips and side files that only an earlier export of this name and kind had."""
    ours = re.compile(
        rf"{re.escape(output.stem)}(-.+\.(png|gif|webp)|\.clips\.json|\.html|{re.escape(SCENE_END)})"
    )
    # By identity, since a disk may ignore letter case or respell accents.
    kept = {path.stat().st_ino for path in written}
    for path in list(output.parent.iterdir()):
        if ours.fullmatch(path.name) and _is_ours(path, mark) and path.stat().st_ino not in kept:
            path.unlink()
            if _is_ours(data := path.with_suffix(".json"), mark) and data.stat().st_ino not in kept:
                data.unlink()


def _is_ours(path: Path, mark: str) -> bool:
    data = path.read_bytes() if path.is_file() else b""
    named = NAME_MARK.search(data)
    return (
        mark.encode() in data
        and not _was_edited(data)
        and (not named or named[1].decode() == _name_digest(path))
    )


def _was_edited(data: bytes) -> bool:
    if not data.startswith(b"[gd_scene"):
        return was_edited(data)
    text = data.replace(b"\r\n", b"\n")  # as git may check it out
    seal = SEAL.search(text)
    return not seal or int(seal[1], 16) != zlib.crc32(SEAL.sub(b"", text))


def _lost_its_mark(path: Path, output: Path) -> bool:
    """Release 0.2.0 marked a .tres with a comment, which Godot drops. It keeps our name for the page."""
    signs = f'{output.name}" id="page_0"]', "\nmetadata/pivot = "
    return path.suffix == ".tres" and all(_is_ours(path, sign) for sign in signs)


def _name_digest(path: Path) -> str:
    return f"{zlib.crc32(folded(path.name).encode(errors='replace')):08x}"
