"""Baking a frame range to an image sequence, touching only what has changed and only what is ours."""

import contextlib
from collections.abc import Collection, Generator, Mapping
from dataclasses import dataclass
from pathlib import Path

import bpy
from bpy.types import Scene

from charactergan.core.canvas import Canvas, union
from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError
from server_bridge.stamps import UNSAVED

from ..baked.record import Bake
from ..rig.sampling import frame_range, sample_poses
from ..scene.characters import Character, find_character
from ..ui.tasks import USERS_ERRORS, Progress
from .drawing import Drawer
from .ownership import bake_in, owner_in
from .paintings import Outdated, padded_to, place_paintings, read_paintings

TORN = "The character is in pieces"


@dataclass(frozen=True)
class Outcome:
    summary: str
    warnings: list[str]


def bake_frames(
    character: Character, scene: Scene, folder: Path, wanted: range, outdated: Outdated = Outdated.KEEP
) -> Generator[Progress, None, Outcome]:
    """The canvas holds the scene's whole range even if only part is `wanted`, so a farm's pieces agree."""
    if wanted.start < 0:
        raise CharacterGANError(
            f"An image sequence cannot start before frame 0, as this does: {wanted.start}"
        )
    frames = frame_range(min(scene.frame_start, wanted[0]), max(scene.frame_end, wanted[-1]), "The bake")
    uid, drawer, earlier = character.uid, Drawer.of(character), Bake.of(character)
    painted = earlier.paintings() if earlier else {}
    sampled = sorted({*frames, *painted})
    poses = dict(zip(sampled, sample_poses(character, scene, sampled), strict=True))
    paintings = read_paintings(earlier, painted, poses) if earlier else {}
    canvas = yield from _canvas_for(drawer, {f: poses[f] for f in frames}, earlier, bool(paintings))
    paintings = yield from padded_to(canvas, paintings)

    bake = bake_in(folder, find_character(uid), canvas, frames, poses)
    sequence, found = bake.sequence, bake.sequence.stamps()
    placed = place_paintings(bake, paintings, poses, wanted, outdated)
    bake.store(poses, placed.stamps)
    usable = dict(zip(frames, bake.usable([(frame, poses[frame]) for frame in frames]), strict=True))
    todo = {sequence.path(f): poses[f] for f in wanted if not usable[f] and f not in placed.stamps}
    for frame in found.keys() - {*frames, *placed.stamps}:
        sequence.path(frame).unlink(missing_ok=True)
    owner = owner_in(folder, bpy.data.filepath)
    try:
        torn = yield from drawer.draw(todo, canvas, owner, {UNSAVED, *(s.blend for s in found.values())})
    finally:
        with contextlib.suppress(*USERS_ERRORS):  # the character may be gone
            if stored := Bake.of(find_character(uid)):
                stored.note_files()
                stored.character.settings.bake.fresh = all(usable.values())

    notes = placed.notes | {TORN: [frame for frame in wanted if sequence.path(frame) in torn]}
    return Outcome(
        f"Baked {len(todo)} of {len(wanted)} frames to {folder / sequence.prefix}####.png",
        [f"{text} at frame {listed(numbers)}" for text, numbers in notes.items() if numbers],
    )


def _canvas_for(
    drawer: Drawer, poses: Mapping[int, Pose], earlier: Bake | None, painted: bool
) -> Generator[Progress, None, Canvas]:
    """It does not shrink under a painting, nor change under old frames that all still do."""
    if earlier is None:
        return (yield from drawer.canvas_for(list(poses.values()), [], None))
    usable = earlier.usable(list(poses.items()))
    if all(usable) and any(map(earlier.is_old, poses)):
        return earlier.canvas
    unbaked = [pose for pose, baked in zip(poses.values(), usable, strict=True) if not baked]
    canvas = yield from drawer.canvas_for(list(poses.values()), unbaked, earlier.canvas)
    return union([canvas, earlier.canvas]) if painted else canvas


def listed(names: Collection[object], most: int = 8) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(map(str, list(names)[:most])) + more
