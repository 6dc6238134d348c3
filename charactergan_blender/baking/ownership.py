"""Where a bake goes: to files that are this character's in this .blend, and never to another's."""

import filecmp
import glob
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePosixPath

import bpy

from charactergan.core.canvas import Canvas
from charactergan.core.files import is_same_file, write_whole
from charactergan.core.png_note import without_note
from charactergan.core.pose import Pose
from server_bridge.stamps import UNSAVED, Stamp, stamped

from ..baked.record import Bake, ImageSequence, all_bakes, stamp_in
from ..scene.characters import Character
from ..scene.paths import relative_to

FRAMES_SUFFIX = "_frames"


def default_folder(character: Character) -> Path | None:
    """After Save As it is a new one, since the earlier .blend still needs its frames.

    A .blend may be a stranger's, so outside its own folder it can only go on with frames that we baked.
    """
    bake, blend = Bake.of(character), Path(bpy.data.filepath)
    if bake and _was_baked_here(bake):
        folder = bake.sequence.folder
        frames = folder.glob(f"{glob.escape(bake.sequence.prefix)}*.png")
        if folder.is_relative_to(blend.parent) or any(map(stamp_in, frames)):
            return folder
    return (
        blend.with_name(blend.stem + FRAMES_SUFFIX) / file_name(character.name) if bpy.data.filepath else None
    )


def file_name(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name)


def owner_in(folder: Path, blend: str) -> str:
    """How the stamps in `folder` name that file. It stays true when the project is moved as a whole."""
    return relative_to(folder, Path(blend)) if blend else UNSAVED


def bake_in(
    folder: Path, character: Character, canvas: Canvas, frames: range, poses: Mapping[int, Pose]
) -> Bake:
    """Under the first name that no other character and no other .blend has frames under."""
    bakes = (Bake(character, sequence, canvas, frames) for sequence in _sequences(folder, character))
    return next(bake for bake in bakes if _is_ours(bake, poses))


def claim(sequence: ImageSequence, blend: str) -> None:
    """Frames that were baked before the file had a name become that file's."""
    for frame, stamp in sequence.stamps().items():
        if stamp.blend == UNSAVED:
            path, owned = sequence.path(frame), replace(stamp, blend=owner_in(sequence.folder, blend))
            write_whole(path, stamped(without_note(path.read_bytes()), owned))


def _sequences(folder: Path, character: Character) -> Iterator[ImageSequence]:
    """Renaming the character does not rename its files."""
    own = Bake.of(character)
    if own and own.sequence.folder == folder and not character.settings.bake.borrowed:
        yield own.sequence
    others = (bake.sequence for bake in all_bakes() if bake.character != character)
    taken = {other.prefix.casefold() for other in others if other.folder == folder}
    name, shot = file_name(character.name), file_name(Path(bpy.data.filepath).stem or "untitled")
    for length in count(1):
        for prefix in (name + "_" * length, f"{shot}_{name}" + "_" * length):
            if prefix.casefold() not in taken:
                yield ImageSequence(folder, prefix)


def _is_ours(bake: Bake, poses: Mapping[int, Pose]) -> bool:
    by_owner: dict[str | None, dict[int, Stamp]] = {}
    for frame, stamp in bake.sequence.stamps().items():
        by_owner.setdefault(stamp.blend, {})[frame] = stamp
    return all(_may_take(bake, poses, owner, stamps) for owner, stamps in by_owner.items())


def _may_take(bake: Bake, poses: Mapping[int, Pose], owner: str | None, stamps: Mapping[int, Stamp]) -> bool:
    def agrees() -> bool:
        return all(f in bake.frames and bake.stamp_for(poses[f]).matches(s) for f, s in stamps.items())

    if owner == UNSAVED:
        return True
    blend, earlier = Path(bpy.data.filepath), Bake.of(bake.character)
    shown = earlier if earlier and earlier.sequence == bake.sequence else None
    if owner is None:  # release 0.2 named none
        return _was_baked_here(shown) if shown else agrees()
    other = Path(os.path.normpath(bake.sequence.folder / owner))
    if not other.is_file():  # this file before it was moved or renamed, or its copy on a farm's other machine
        return bool(shown) or PurePosixPath(owner).name == blend.name or agrees()
    return blend.is_file() and (is_same_file(other, blend) or (filecmp.cmp(other, blend, False) and agrees()))


def _was_baked_here(bake: Bake) -> bool:
    """False for a duplicate, and after Save As: those still show the original's frames."""
    record, blend, parent = bake.character.settings.bake, Path(bpy.data.filepath), bake.sequence.folder.parent
    namesake = parent.parent / blend.name
    if parent.name == blend.stem + FRAMES_SUFFIX and namesake.is_file() and not is_same_file(namesake, blend):
        return False  # a copy under the same name, made outside Blender or by release 0.2
    return not record.borrowed and record.blend in ("", blend.name, bpy.data.filepath)
