"""Making the saved file stand on its own: paths that move with it, and a render that is right or magenta.

Whoever opens it may not have the add-on, so everything is settled before it is written.
"""

import contextlib
from pathlib import Path

import bpy
from bpy.types import Scene

from ..baked.record import Bake
from ..scene import surface
from ..scene.characters import Character, all_characters, characters_among
from ..scene.handlers import Handlers, add_handlers, remove_handlers
from ..scene.paths import relative
from ..ui.tasks import USERS_ERRORS

_saved: dict[int, tuple[Path, Path | None]] = {}  # each character's model and first frame, while saving


def _before_saving(blend: str = "", *_: object) -> None:
    _settle_pictures()
    for character in _characters():
        bake, preview = Bake.of(character), character.settings.preview
        model, frame = character.model, bake.sequence.path(bake.frames.start) if bake else None
        _saved[character.uid] = model, frame
        # Blender itself moves an image's relative path from the old file's folder to the new one's.
        _store_paths(character, (model, blend), (frame, bpy.data.filepath or blend))
        character.settings.bake.blend = character.settings.bake.blend or Path(bpy.data.filepath or blend).name
        if preview and preview.is_dirty:
            preview.pack()  # or Blender would ask about it on every quit


def _settle_pictures() -> None:
    for scene in list(bpy.data.scenes):
        for character in all_characters(scene):
            _settle_picture(character, scene)


def _settle_picture(character: Character, scene: Scene) -> None:
    bake, record = Bake.of(character), character.settings.bake
    with contextlib.suppress(*USERS_ERRORS):
        if bake:
            bake.show(scene.frame_current)
        if bake and character.model.is_file():  # without it nothing can be told, so the last verdict stands
            record.fresh = False  # and stays so if the rig cannot be read
            record.fresh = bake.first_stale_frame(scene) is None
    surface.warn(character.plane, not (bake and record.fresh))


def _after_saving(*_: object) -> None:
    """After Save Copy, or a failure, the open file is still the old one."""
    for character in _characters():
        model, frame = _saved.pop(character.uid)
        _store_paths(character, (model, bpy.data.filepath), (frame, bpy.data.filepath))
        surface.warn(character.plane, False)


def _store_paths(character: Character, model: tuple[Path, str], frame: tuple[Path | None, str]) -> None:
    character.remember_model(*model)
    if frame[0]:
        character.settings.bake.image.filepath_raw = relative(frame[0], frame[1])


def _characters() -> list[Character]:
    return characters_among(bpy.data.objects)


HANDLERS: Handlers = {
    "save_pre": _before_saving,
    "save_post": _after_saving,
    "save_post_fail": _after_saving,
}


def register() -> None:
    add_handlers(HANDLERS)


def unregister() -> None:
    remove_handlers(HANDLERS)
    _settle_pictures()  # the open file has to stand on its own now, too
