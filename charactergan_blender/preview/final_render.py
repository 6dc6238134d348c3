"""F12 and farms: each frame is the baked one if that matches, is drawn on the spot if not, or is magenta."""

import contextlib
import sys
import threading

import bpy
from bpy.types import Depsgraph, Scene

from charactergan.rendering.frame import RENDERER

from ..baked import freshness
from ..baked.record import Bake, all_bakes
from ..scene import surface
from ..scene.characters import Character, characters_among
from ..scene.handlers import Handlers, add_handlers, modal_operators, remove_handlers
from ..ui.tasks import USERS_ERRORS
from . import live


def in_progress() -> bool:
    return bpy.app.is_job_running("RENDER") or of_viewport()


def of_viewport() -> bool:
    """Viewport Render Animation saves what the plane shows right after each change of frame."""
    return "RENDER_OT_opengl" in modal_operators()


def prepare_frame(scene: Scene, depsgraph: Depsgraph) -> None:
    """Called on the render's own thread, which can wait for the worker without holding up the interface."""
    live.update(scene, depsgraph, wait=True)
    for character in live.followed():
        problem = live.view_of(character).problem
        wrong = bool(problem) and not _fall_back_on_bake(character, scene)
        surface.warn(character.plane, wrong)
        if scene.render.use_persistent_data and not problem:
            surface.make_cycles_read_again(character.plane)
        if wrong:
            print(
                f"CharacterGAN: {character.name} is magenta at frame {scene.frame_current}: {problem}",
                file=sys.stderr,
            )


def _fall_back_on_bake(character: Character, scene: Scene) -> bool:
    """A farm may have the frames but not the model. They will do if they matched when the file was saved."""
    bake, frame = Bake.of(character), scene.frame_current
    if character.model.is_file() or not (bake and character.settings.bake.fresh and frame in bake.frames):
        return False
    if not (bake.sequence.stamp_at(frame) or bake.painting_at(frame)):
        return False
    bake.show(scene)
    return True


def _begin(scene: Scene, *_: object) -> None:
    """Settles, for the whole render, whether an earlier renderer's frames will do."""
    for bake in all_bakes():
        uid, record = bake.character.uid, bake.character.settings.bake
        if record.renderer == RENDERER:
            continue
        # Only the main thread may sample the timeline. From a window, the panel's check has done so.
        fresh = freshness.verdicts.get(uid) == freshness.Verdict(None)
        if threading.current_thread() is threading.main_thread():
            with contextlib.suppress(*USERS_ERRORS):  # the first frame says what is wrong
                # A farm gives each machine a part of the range, so the verdict on the whole counts too.
                fresh = record.fresh and freshness.is_fresh(bake, scene)
        (freshness.outdated.discard if fresh else freshness.outdated.add)(uid)


def _end(*_: object) -> None:
    for character in characters_among(bpy.data.objects):
        surface.warn(character.plane, False)


HANDLERS: Handlers = {"render_init": _begin, "render_complete": _end, "render_cancel": _end}


def register() -> None:
    add_handlers(HANDLERS)


def unregister() -> None:
    remove_handlers(HANDLERS)
