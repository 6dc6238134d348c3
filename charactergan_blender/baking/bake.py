"""Baking a frame range to an image sequence, touching only what has changed and only what is ours."""

import glob
import re
from collections.abc import Collection, Generator
from dataclasses import dataclass
from pathlib import Path

import bpy
from bpy.types import Scene

from charactergan.errors import CharacterGANError

from ..baked.record import Bake, Sequence, stamp_in
from ..rig.sampling import frame_range, sample_poses
from ..scene.characters import Character, characters_among, find_character
from ..ui.tasks import Progress
from .drawing import Drawer
from .paintings import keep_paintings


@dataclass(frozen=True)
class Outcome:
    summary: str
    warnings: list[str]


def bake_frames(
    character: Character, scene: Scene, folder: Path, wanted: range
) -> Generator[Progress, None, Outcome]:
    """The canvas holds the scene's whole range even if only part is `wanted`, so a farm's pieces agree."""
    if wanted.start < 0:
        raise CharacterGANError(
            f"An image sequence cannot start before frame 0, as this does: {wanted.start}"
        )
    frames = frame_range(min(scene.frame_start, wanted[0]), max(scene.frame_end, wanted[-1]), "The bake")
    poses = dict(zip(frames, sample_poses(character, scene, frames), strict=True))
    uid, drawer, earlier = character.uid, Drawer.of(character), Bake.of(character)
    unbaked = [pose for frame, pose in poses.items() if not (earlier and earlier.has(frame, pose))]
    canvas = yield from drawer.canvas_for(list(poses.values()), unbaked, earlier.canvas if earlier else None)

    character = find_character(uid)
    bake, earlier = Bake(character, _sequence_in(folder, character), canvas, frames), Bake.of(character)
    painted = keep_paintings(bake, earlier)
    outdated = [f for f in sorted(painted) if earlier and not earlier.has(f, poses[f])]
    bake.store(list(poses.values()))
    todo = {bake.sequence.path(f): poses[f] for f in wanted if f not in painted and not bake.has(f, poses[f])}
    for frame, path in bake.sequence.files().items():
        if frame not in frames and stamp_in(path):
            path.unlink(missing_ok=True)
    numbers = {bake.sequence.path(frame): frame for frame in wanted}

    torn = yield from drawer.draw(todo, canvas)
    warnings = {
        "The pose or model has changed, but your painted-over picture was kept, at frame": outdated,
        "The character is in pieces at frame": [numbers[path] for path in torn],
    }
    return Outcome(
        f"Baked {len(todo)} of {len(wanted)} frames to {folder}",
        [f"{text} {listed(found)}" for text, found in warnings.items() if found],
    )


def listed(names: Collection[object], most: int = 8) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(map(str, list(names)[:most])) + more


def default_folder(character: Character) -> Path | None:
    """After Save As it is a new one, since the earlier .blend still needs its frames.

    A .blend may be a stranger's, so outside its own folder it can only go on with frames that we baked.
    """
    bake, blend = Bake.of(character), Path(bpy.data.filepath)
    if bake and character.settings.bake.blend in ("", blend.name):
        folder = bake.sequence.folder
        frames = folder.glob(f"{glob.escape(bake.sequence.prefix)}*.png")
        if folder.is_relative_to(blend.parent) or any(map(stamp_in, frames)):
            return folder
    return blend.with_name(f"{blend.stem}_frames") / file_name(character) if bpy.data.filepath else None


def file_name(character: Character) -> str:
    return re.sub(r"[^\w-]", "_", character.name)


def _sequence_in(folder: Path, character: Character) -> Sequence:
    """Renaming the character does not rename its files, and no two characters share any."""
    bakes = {c.uid: bake.sequence for c in characters_among(bpy.data.objects) if (bake := Bake.of(c))}
    own = bakes.pop(character.uid, None)
    if own and own.folder == folder:
        return own
    taken = {other.prefix.casefold() for other in bakes.values() if other.folder == folder}
    prefix = f"{file_name(character)}_"
    while prefix.casefold() in taken:
        prefix += "_"
    return Sequence(folder, prefix)
