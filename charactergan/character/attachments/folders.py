"""A folder's attachments, checked or copied without a model."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from charactergan.character.attachments.originals import ORIGINALS
from charactergan.character.attachments.repainting import Drawings
from charactergan.character.attachments.table import keypoint_of, read_entries, switches_of
from charactergan.character.labels import read_labels
from charactergan.character.layout import ATTACHMENTS_FILE, drawings_folder, file_called
from charactergan.character.pictures import read_picture, stored_size
from charactergan.character.problems import Problems
from charactergan.core.files import write_whole
from charactergan.core.limits import MAX_DRAWING_SIDE
from charactergan.errors import CharacterGANError


def check_attachments(folder: Path, problems: Problems) -> None:
    folder = drawings_folder(folder)
    labels, entries = read_labels(folder), read_entries(folder, problems)
    drawings = Drawings(folder, labels)
    switches_of(entries, problems)
    for entry in entries:
        with problems.noting(entry.place):
            keypoint_of(entry, labels.skeleton)
            picture = read_picture(entry.path, MAX_DRAWING_SIDE)
            if entry.kind == "patch":
                drawings.repainting(entry, picture)


def bring_attachments(source: Path, folder: Path, note: Callable[[str], None]) -> None:
    """After the source folder's drawings were imported. Nothing is overwritten."""
    source, problems = drawings_folder(source), Problems()
    table = file_called(source, ATTACHMENTS_FILE)
    if not table.exists() or source.samefile(folder):
        return
    paths = [table, *filter(Path.is_file, (source / ORIGINALS).glob("*"))]
    for entry in read_entries(source, problems):
        with suppress(CharacterGANError):  # only pictures come along; the check below tells of the rest
            stored_size(entry.path, MAX_DRAWING_SIDE)
            paths.append(entry.path)
    copies = {folder / path.relative_to(source): path.read_bytes() for path in paths}
    for copy, data in copies.items():
        if copy.exists() and copy.read_bytes() != data:
            note(f"The attachments of {source} were left out, as {copy} is in the way.")
            return
    for copy, data in copies.items():
        write_whole(copy, data)
    check_attachments(folder, problems)
    for error in problems.errors:
        note(error)
