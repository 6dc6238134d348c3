"""The character folder that a scene works on. The .blend holds only the way to it."""

from pathlib import Path

import bpy
from bpy.props import FloatProperty, PointerProperty, StringProperty
from bpy.types import PropertyGroup, Scene

from charactergan.core.names import numbered
from charactergan.errors import CharacterGANError

from ..scene.handlers import Handlers, add_handlers, remove_handlers
from ..scene.paths import absolute, relative
from ..ui.failures import NotYet, failures

import_notes: list[str] = []  # what the last import into the open folder had to say


class FolderSettings(PropertyGroup):
    path: StringProperty()  # from the .blend, so that the project can be moved
    last_seen: StringProperty()  # whole, for when only the .blend was moved
    minutes: FloatProperty(
        name="Minutes",
        description="Train for this long. At 0, training takes as long as it needs",
        min=0,
        soft_max=30,
        max=10_000,
        precision=1,
        step=50,
    )
    sent: StringProperty()  # the drawing that Fix a Frame wrote last
    sent_checksum: StringProperty()


def folder_of(scene: Scene) -> Path:
    settings = scene.charactergan_folder
    if not settings.path:
        raise NotYet("Import drawings first.")
    for folder in (absolute(settings.path), Path(settings.last_seen)):
        if folder.is_dir():
            return folder
    raise CharacterGANError(
        f"The character folder {settings.last_seen} is gone. Open it again, under Import."
    )


def use_folder(scene: Scene, folder: Path | None) -> None:
    settings = scene.charactergan_folder
    settings.path = relative(folder, bpy.data.filepath) if folder else ""
    settings.last_seen, settings.sent = str(folder or ""), ""
    failures.clear()
    import_notes.clear()


def new_folder(name: str) -> Path:
    """A place that nothing has yet: beside the .blend or, before that is saved, in the home folder."""
    parent = absolute("//Characters") if bpy.data.filepath else Path.home() / "CharacterGAN"
    folders = (parent / free for free in numbered(name.strip(". ") or "Character", "{} {}"))
    return next(folder for folder in folders if not folder.exists())


def _store_paths(blend: str = "", *_: object) -> None:
    for scene in bpy.data.scenes:
        settings = scene.charactergan_folder
        if settings.path and not scene.library and Path(settings.last_seen).is_dir():
            settings.path = relative(Path(settings.last_seen), blend)


def _after_saving(*_: object) -> None:
    """After Save Copy, or a failure, the open file is still the old one."""
    _store_paths(bpy.data.filepath)


def _after_loading(*_: object) -> None:
    for scene in bpy.data.scenes:
        settings = scene.charactergan_folder
        if settings.path and absolute(settings.path).is_dir():
            settings.last_seen = str(absolute(settings.path))


HANDLERS: Handlers = {
    "save_pre": _store_paths,
    "save_post": _after_saving,
    "save_post_fail": _after_saving,
    "load_post": _after_loading,
}
CLASSES = (FolderSettings,)


def register() -> None:
    Scene.charactergan_folder = PointerProperty(type=FolderSettings)
    add_handlers(HANDLERS)


def unregister() -> None:
    remove_handlers(HANDLERS)
    del Scene.charactergan_folder
