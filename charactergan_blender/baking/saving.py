"""Making the saved file stand on its own: paths that move with it, and a render that is right or magenta.

Whoever opens it may not have the add-on, so everything is settled before it is written.
"""

import contextlib
from dataclasses import dataclass
from pathlib import Path

import bpy
from bpy.types import Scene

from charactergan.core.files import is_same_file

from ..baked.freshness import is_fresh
from ..baked.record import Bake, all_bakes
from ..scene import surface
from ..scene.characters import Character, characters_among, shown_characters
from ..scene.duplicates import separate_duplicates
from ..scene.handlers import Handlers, add_handlers, remove_handlers, unwatched
from ..scene.paths import relative
from ..ui.tasks import USERS_ERRORS
from .ownership import claim


@dataclass(frozen=True)
class Before:
    """What a character had when saving began."""

    open_file: str
    model: Path
    frame: Path | None  # the bake's first
    baked_for: str


_before: dict[int, Before] = {}  # by the character's uid


def _before_saving(blend: str = "", *_: object) -> None:
    _settle_pictures()
    open_file = bpy.data.filepath
    for character in _characters():
        bake, record, preview = Bake.of(character), character.settings.bake, character.settings.preview
        model, frame = character.model, bake.sequence.path(bake.frames.start) if bake else None
        _before[character.uid] = Before(open_file, model, frame, record.blend)
        # Blender itself moves an image's relative path from the old file's folder to the new one's.
        _store_paths(character, (model, blend), (frame, open_file or blend))
        record.blend = record.blend or Path(open_file or blend).name
        if (
            open_file
            and record.blend == Path(open_file).name
            and not is_same_file(Path(open_file), Path(blend))
        ):
            record.blend = open_file
        if preview and preview.is_dirty:
            preview.pack()  # or Blender would ask about it on every quit


def _settle_pictures() -> None:
    """Each character is judged by the open scene if that shows it, and otherwise by a scene that it is in."""
    scene, characters = bpy.context.scene, _characters()
    if not characters:
        return
    with unwatched():
        separate_duplicates(characters)
        shown = shown_characters(scene, bpy.context.evaluated_depsgraph_get())
    for character in characters:
        _settle_picture(
            character, scene if character in shown else next(iter(character.plane.users_scene), scene)
        )


def _settle_picture(character: Character, scene: Scene) -> None:
    bake, record = Bake.of(character), character.settings.bake
    with contextlib.suppress(*USERS_ERRORS):
        if bake:
            bake.show(scene)
        if bake and character.model.is_file():  # without it nothing can be told, so the last verdict stands
            record.fresh = False  # and stays so if the rig cannot be read
            bake.note_files()
            record.fresh = is_fresh(bake, scene)
    surface.warn(character.plane, not (bake and record.fresh))


def _after_saving(blend: str = "", *_: object) -> None:
    was_unsaved = any(not before.open_file for before in _before.values())
    _restore()
    for bake in all_bakes() if was_unsaved else ():
        with contextlib.suppress(OSError):  # frames that we cannot write to, nobody can bake over
            claim(bake.sequence, blend)


def _restore(*_: object) -> None:
    """After Save Copy, or a failure, the open file is still the old one."""
    for character in _characters():
        before, open_file = _before.pop(character.uid), bpy.data.filepath
        _store_paths(character, (before.model, open_file), (before.frame, open_file))
        if open_file == before.open_file:
            character.settings.bake.blend = before.baked_for
        surface.warn(character.plane, False)


def _store_paths(character: Character, model: tuple[Path, str], frame: tuple[Path | None, str]) -> None:
    character.remember_model(*model)
    if frame[0]:
        character.settings.bake.image.filepath_raw = relative(frame[0], frame[1])


def _characters() -> list[Character]:
    return characters_among(bpy.data.objects)


HANDLERS: Handlers = {"save_pre": _before_saving, "save_post": _after_saving, "save_post_fail": _restore}


def register() -> None:
    add_handlers(HANDLERS)


def unregister() -> None:
    remove_handlers(HANDLERS)
    _settle_pictures()  # the open file has to stand on its own now, too
