"""Frames that the animator has painted over stay in the sequence, and follow it to a new folder."""

from pathlib import Path

from charactergan.core.files import write_whole
from charactergan.errors import CharacterGANError
from server_bridge.stamps import png_size

from ..baked.record import Bake, stamp_in


def keep_paintings(bake: Bake, earlier: Bake | None) -> set[int]:
    """Returns their numbers. Raises, with nothing written, if a file that is not ours cannot stay."""
    paintings = {f: path for f, path in _unstamped(earlier).items() if f in bake.frames} if earlier else {}
    for frame, path in _unstamped(bake).items():
        if frame not in paintings or paintings[frame].read_bytes() != path.read_bytes():
            raise CharacterGANError(
                f"{path} is in the way, and is not ours. Move it, or choose another folder"
            )
    for path in paintings.values():
        if (
            not earlier
            or earlier.canvas != bake.canvas
            or png_size(path) != (bake.canvas.width, bake.canvas.height)
        ):
            raise CharacterGANError(
                f"{path} was painted over, and does not fit the canvas that the poses need now "
                f"({bake.canvas.width} x {bake.canvas.height}). Move it out of that folder, and bake again"
            )
    for frame, path in paintings.items():
        if bake.sequence.path(frame) != path:
            write_whole(bake.sequence.path(frame), path.read_bytes())
    return set(paintings)


def _unstamped(bake: Bake) -> dict[int, Path]:
    return {
        f: path
        for f, path in sorted(bake.sequence.files().items())
        if f in bake.frames and not stamp_in(path)
    }
