"""Frames that the animator has painted over. Each counts while its pose stays, and none is ever lost."""

import tempfile
from collections.abc import Generator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

import bpy

from charactergan.core.canvas import Canvas
from charactergan.core.files import write_whole
from charactergan.core.names import numbered
from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError
from server_bridge import calls
from server_bridge.stamps import Stamp, png_size

from .. import engine
from ..baked.record import Bake, stamp_in
from ..ui.tasks import Progress

# Each is followed by "at frame" and the numbers.
STILL_USED = "The model or its settings have changed. Your painting is still used"
UNUSED = (
    "The bake is out of date until you press Use Painting or Set Aside. Your painting is kept but not used, "
    "since the pose or its size has changed,"
)
LEFT_BEHIND = "Your painting is kept in {} but not used, since the pose or its size has changed,"
SET_ASIDE = 'Your painting now has "(painted)" in its name, and the pose was baked'
PADDED = 'The canvas has grown. Your painting was copied to a name with "(painted)", and given a margin,'


class Outdated(StrEnum):
    """What a bake does with a painting whose pose has changed."""

    KEEP = "KEEP"
    USE = "USE"
    SET_ASIDE = "SET_ASIDE"


@dataclass(frozen=True)
class Painting:
    path: Path
    png: bytes
    stamp: Stamp  # of the frame that was painted over
    canvas: Canvas  # of the bake that it is in
    holds: bool  # that frame's pose is the same as then
    matches: bool  # and so are the model and the settings
    padded: bytes | None = None  # to a canvas that has grown


@dataclass
class Placed:
    stamps: dict[int, Stamp] = field(default_factory=dict)  # of the paintings that the sequence now holds
    notes: dict[str, list[int]] = field(default_factory=dict)  # frames, by what to say of them

    def note(self, text: str, frame: int) -> None:
        self.notes.setdefault(text, []).append(frame)


def read_paintings(bake: Bake, stamps: Mapping[int, Stamp], poses: Mapping[int, Pose]) -> dict[int, Painting]:
    return {
        frame: Painting(
            path := bake.sequence.path(frame),
            path.read_bytes(),
            stamp,
            bake.canvas,
            holds=bake.was_painted_for(stamp, poses[frame]),
            matches=bake.stamp_for(poses[frame]).matches(stamp),
        )
        for frame, stamp in stamps.items()
    }


def padded_to(
    canvas: Canvas, paintings: Mapping[int, Painting]
) -> Generator[Progress, None, dict[int, Painting]]:
    """Writes nothing into the sequence."""
    result = dict(paintings)
    for frame, painting in paintings.items():
        if painting.canvas != canvas and _fits(painting.png, painting.canvas):
            with tempfile.TemporaryDirectory(dir=bpy.app.tempdir, ignore_cleanup_errors=True) as scratch:
                copy = Path(scratch, painting.path.name)
                copy.write_bytes(painting.png)
                yield from engine.run("Copying", calls.Reframe([(copy, copy)], painting.canvas, canvas))
                result[frame] = replace(painting, padded=copy.read_bytes())
    return result


def place_paintings(
    bake: Bake,
    paintings: Mapping[int, Painting],
    poses: Mapping[int, Pose],
    wanted: range,
    outdated: Outdated,
) -> Placed:
    """Into the sequence of `bake`. Raises, with nothing written, if a file that is not ours is in the way."""
    _require_room(bake, paintings)
    placed = Placed()
    for frame, painting in paintings.items():
        path, png = bake.sequence.path(frame), painting.padded or painting.png
        choice = outdated if frame in wanted else Outdated.KEEP
        used = _fits(png, bake.canvas) and (painting.holds or choice == Outdated.USE)
        if path != painting.path:
            if not used:
                placed.note(LEFT_BEHIND.format(painting.path.parent), frame)
                continue
            write_whole(path, png)
        elif not used and choice == Outdated.SET_ASIDE:
            _keep_copy(painting)
            path.unlink()
            placed.note(SET_ASIDE, frame)
            continue
        elif painting.padded:
            _keep_copy(painting)
            write_whole(path, png)
            placed.note(PADDED, frame)
        placed.stamps[frame] = bake.stamp_for(poses[frame]) if used else painting.stamp
        if used and painting.holds:
            placed.stamps[frame] = replace(placed.stamps[frame], drawn=painting.stamp.drawn)
            if not painting.matches:
                placed.note(STILL_USED, frame)
        elif not used and frame in wanted:
            placed.note(UNUSED, frame)
    return placed


def _require_room(bake: Bake, paintings: Mapping[int, Painting]) -> None:
    for frame, path in bake.sequence.files().items():
        painting = paintings.get(frame)
        if (painting or frame in bake.frames) and not stamp_in(path):
            if painting and path.read_bytes() in (painting.png, painting.padded):
                continue
            raise CharacterGANError(
                f"{path} is in the way, and is not ours. Move it, or choose another folder"
            )


def _fits(png: bytes, canvas: Canvas) -> bool:
    return png_size(png) == (canvas.width, canvas.height)


def _keep_copy(painting: Painting) -> None:
    copies = (
        painting.path.with_stem(f"{painting.path.stem} ({mark})") for mark in numbered("painted", "{} {}")
    )
    write_whole(next(c for c in copies if not c.exists() or c.read_bytes() == painting.png), painting.png)
