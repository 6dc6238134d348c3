"""The presets that a character can perform: the ready-made ones, and those that the animator has saved."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from charactergan.core.names import file_name, folded, natural_order, numbered
from charactergan.errors import CharacterGANError
from charactergan.model.info import ModelInfo
from charactergan.motion.anatomy.limbs import Kind
from charactergan.motion.capture import Facing
from charactergan.motion.presets.catalogue import MOVES, move_called
from charactergan.motion.presets.figure import Figure
from charactergan.motion.presets.move import Move
from charactergan.motion.presets.move_file import SUFFIX, read_move, write_move
from charactergan.motion.presets.rigging import figure_of

from ..capture.options import options_of
from ..locations import user_folder
from ..scene.characters import Character
from ..scene.paths import absolute


def figure_for(character: Character) -> Figure:
    facing = options_of(character).facing
    return _figure(character.info, None if facing == "AUTO" else facing.lower())


@lru_cache(16)
def _figure(info: ModelInfo, facing: Facing | None) -> Figure:
    return figure_of(info.skeleton, info.rest, info.poses.values(), facing)


def presets_folder() -> Path:
    """It outlasts upgrades of the add-on."""
    return user_folder() / "presets"


def presets_for(kind: Kind) -> dict[str, Move]:
    """By name. A saved one that is for another kind of character, or damaged, is not offered."""
    moves = dict(MOVES[kind])
    for path in _saved():
        with suppress(CharacterGANError, OSError):
            moves.setdefault(path.stem, _read(path, kind, path.stat().st_mtime_ns))
    return moves


def preset_called(name: str, kind: Kind) -> Move:
    """`name` may also be the path of a preset's file."""
    if name.lower().endswith(SUFFIX):
        return read_move(absolute(name), kind)
    saved = [path for path in _saved() if folded(path.stem) == folded(name)]
    return read_move(saved[0], kind) if saved and folded(name) not in MOVES[kind] else move_called(name, kind)


def save_preset(name: str, move: Move, kind: Kind) -> Path:
    """Under that name, or with a number if it is taken."""
    taken = {folded(path.stem) for path in _saved()}.union(*MOVES.values())
    stem = next(free for free in numbered(file_name(name.strip())) if folded(free) not in taken)
    write_move(path := presets_folder() / f"{stem}{SUFFIX}", move, kind)
    return path


def _saved() -> Sequence[Path]:
    return sorted(presets_folder().glob(f"*{SUFFIX}"), key=lambda path: natural_order(path.stem))


@lru_cache(256)
def _read(path: Path, kind: Kind, version: int) -> Move:
    return read_move(path, kind)
