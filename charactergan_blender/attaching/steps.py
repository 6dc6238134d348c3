"""What every change to a character's attachments goes through."""

import shutil
from collections.abc import Callable, Generator
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
from bpy.types import Context

from charactergan.core.files import replacing
from charactergan.errors import CharacterGANError
from charactergan.model.versions import keep_version, model_of
from server_bridge.calls import Added, Call, Result

from .. import engine
from ..authoring.fixing import folder_of_drawings
from ..locations import INSTALLED
from ..scene.characters import Character, active_character, find_character
from ..ui.failures import remembering_failure
from ..ui.tasks import Progress

ATTACHING = "attaching"  # the name under which the last failure is remembered


def attach(
    context: Context, call_for: Callable[[Path, Path], Call[Added]]
) -> Generator[Progress, None, tuple[Character, Added]]:
    """`call_for` is given the model and the character folder."""
    with remembering_failure(ATTACHING):
        return (yield from change_model(context, "Attaching", call_for))


def change_model(
    context: Context, title: str, call_for: Callable[[Path, Path], Call[Result]]
) -> Generator[Progress, None, tuple[Character, Result]]:
    character = active_character(context)
    uid, model, folder = character.uid, character.model, folder_of_drawings(context.scene, character)
    if model.is_relative_to(INSTALLED):
        model = _own_copy(model, folder / f"{folder.name}.safetensors")
        character.use_model(model)
    if model == model_of(model):
        result = yield from engine.run(title, call_for(model, folder))
    else:  # neither a kept version nor the later training may change, so one more version is kept
        with TemporaryDirectory(dir=bpy.app.tempdir, ignore_cleanup_errors=True) as scratch:
            copy = shutil.copyfile(model, Path(scratch, model.name))
            result = yield from engine.run(title, call_for(copy, folder))
            model = keep_version(model_of(model), copy) or model
    character = find_character(uid)
    character.use_model(model)
    return character, result


def _own_copy(sample: Path, path: Path) -> Path:
    if path.exists():
        raise CharacterGANError(f"The sample's own model stays as it is. Press Change Model, and pick {path}")
    with replacing(path) as scratch:
        shutil.copyfile(sample, scratch)
    return path
