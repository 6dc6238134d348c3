"""F12 and farms: each frame is the baked one if that matches, is drawn on the spot if not, or is magenta."""

import sys

import bpy
from bpy.types import Depsgraph, Scene

from ..baked.record import Bake
from ..scene import surface
from ..scene.characters import Character, all_characters
from ..scene.handlers import Handlers, add_handlers, remove_handlers
from . import live


def in_progress() -> bool:
    return bpy.app.is_job_running("RENDER")


def prepare_frame(scene: Scene, depsgraph: Depsgraph) -> None:
    """Called on the render's own thread, which can wait for the worker without holding up the interface."""
    live.update(scene, depsgraph, wait=True)
    for character in all_characters(scene):
        problem = live.view_of(character).problem
        wrong = bool(problem) and not _fall_back_on_bake(character, scene.frame_current)
        surface.warn(character.plane, wrong)
        if scene.render.use_persistent_data and not problem:
            surface.make_cycles_read_again(character.plane)
        if wrong:
            print(
                f"CharacterGAN: {character.name} is magenta at frame {scene.frame_current}: {problem}",
                file=sys.stderr,
            )


def _fall_back_on_bake(character: Character, frame: int) -> bool:
    """A farm may have the frames but not the model. They will do if they matched when the file was saved."""
    bake = Bake.of(character)
    if character.model.is_file() or not (bake and character.settings.bake.fresh and bake.stamp_at(frame)):
        return False
    bake.show(frame)
    return True


def _end(scene: Scene, *_: object) -> None:
    for character in all_characters(scene):
        surface.warn(character.plane, False)


HANDLERS: Handlers = {"render_complete": _end, "render_cancel": _end}


def register() -> None:
    add_handlers(HANDLERS)


def unregister() -> None:
    remove_handlers(HANDLERS)
