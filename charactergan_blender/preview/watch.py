"""When the preview is brought up to date: at once after an edit, and on a timer while frames are due."""

import time
from dataclasses import dataclass

import bpy
from bpy.types import Action, Context, Depsgraph, Object, Scene

from .. import engine
from ..baked import estimate, freshness
from ..scene.action_range import follow_action
from ..scene.characters import characters_among
from ..scene.handlers import (
    Handlers,
    add_handlers,
    modal_operators,
    playing,
    remove_handlers,
    unwatched,
    watching,
)
from ..ui.sidebar import redraw
from . import final_render, frames, library, live, onion

BUSY_SECONDS = 0.002
IDLE_SECONDS = 0.25  # also how soon a new model, or a frame that was painted over, is noticed
REST_SECONDS = 0.2  # without an edit, before drafts give way to full frames and the timeline is sampled
DRAGS = ("TRANSFORM_OT", "ANIM_OT_change_frame", "CHARACTERGAN_OT_drag")


@dataclass
class Activity:
    last: float = 0
    last_look: float = 0
    edited: bool = True  # since the bakes were checked
    moved: bool = True  # since the onion skins were sampled
    shown: object = None  # what the sidebar and the overlay last drew


activity = Activity()


def note_edit() -> None:
    activity.edited = activity.moved = True
    activity.last = time.monotonic()


def update(context: Context, wait: bool = False) -> None:
    with unwatched():
        live.update(context.scene, context.evaluated_depsgraph_get(), wait)
    activity.last_look = time.monotonic()
    _wake()


def refresh(context: Context) -> None:
    """After an operator's edit. A script in the background has the new frames when it returns."""
    note_edit()
    update(context, wait=bpy.app.background)


def tick() -> float:
    context = bpy.context
    if live.waiting() and not live.answered() and time.monotonic() - activity.last_look < IDLE_SECONDS:
        return BUSY_SECONDS
    if final_render.in_progress() or not (live.views or characters_among(bpy.data.objects)):
        return IDLE_SECONDS
    if time.monotonic() - activity.last_look >= IDLE_SECONDS:
        with unwatched():
            live.update(context.scene, context.evaluated_depsgraph_get(), in_motion=not _at_rest())
        activity.last_look = time.monotonic()
    live.collect()
    checking = False
    if _at_rest():
        if activity.moved:
            onion.sample(context.scene)
        for character in live.followed() if activity.edited else ():
            for clip in character.settings.clips:
                follow_action(clip)
        checking = freshness.check(live.followed(), context.scene, activity.edited)
        activity.edited = activity.moved = False
    extras = onion.collect() | library.collect() | live.drafting() | checking
    _redraw_if_changed()
    return BUSY_SECONDS if live.waiting() else 10 * BUSY_SECONDS if extras else IDLE_SECONDS


def _at_rest() -> bool:
    """Large frames and sampling the timeline take a moment, so they wait for this."""
    dragging = any(name.startswith(DRAGS) for name in modal_operators())
    return time.monotonic() - activity.last >= REST_SECONDS and not (playing() or dragging)


def _redraw_if_changed() -> None:
    views = [
        (view.problem, view.baked, view.channel.frame, view.channel.waiting) for view in live.views.values()
    ]
    counts = (library.count(), estimate.count(), len(engine.mishaps()))
    shown = (views, dict(freshness.verdicts), onion.frames(), counts)
    if shown != activity.shown:
        activity.shown = shown
        redraw()


def _wake() -> None:
    if live.waiting() and bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)
        bpy.app.timers.register(tick, first_interval=BUSY_SECONDS, persistent=True)


def _follow(scene: Scene, depsgraph: Depsgraph) -> None:
    activity.moved = True
    activity.last = activity.last_look = time.monotonic()
    with unwatched():
        live.update(scene, depsgraph, in_motion=True)
    _wake()


def _is_ours_to_follow(scene: Scene) -> bool:
    return watching() and not final_render.in_progress() and scene == bpy.context.scene


def _after_edit(scene: Scene, depsgraph: Depsgraph) -> None:
    if not _is_ours_to_follow(scene) or depsgraph.view_layer != bpy.context.view_layer:
        return
    # Showing a frame updates an image, a mesh and a material, and must not count as an edit.
    if any(
        isinstance(change.id, Action)
        or (isinstance(change.id, Object) and change.is_updated_transform)
        or (isinstance(change.id, Object) and change.id.type == "ARMATURE")
        for change in depsgraph.updates
    ):
        note_edit()
        _follow(scene, depsgraph)


def _after_frame_change(scene: Scene, depsgraph: Depsgraph) -> None:
    if depsgraph.mode == "RENDER":
        final_render.prepare_frame(scene, depsgraph)
    elif watching() and final_render.of_viewport():
        with unwatched():
            live.update(scene, depsgraph, wait=True)
    elif _is_ours_to_follow(scene) and depsgraph.view_layer == bpy.context.view_layer:
        _follow(scene, depsgraph)


def _after_undo(*_: object) -> None:
    for view in live.views.values():
        view.painted = None
    note_edit()
    activity.last_look = 0


def _forget(*_: object) -> None:
    for state in (
        live.views,
        onion.skins,
        freshness.verdicts,
        freshness.checks,
        freshness.outdated,
        library.pictures,
        estimate.trials,
        frames.cache,
    ):
        state.clear()
    activity.shown = None
    _after_undo()


HANDLERS: Handlers = {
    "depsgraph_update_post": _after_edit,
    "frame_change_post": _after_frame_change,
    "undo_post": _after_undo,
    "redo_post": _after_undo,
    "load_pre": _forget,
}


def register() -> None:
    add_handlers(HANDLERS)
    bpy.app.timers.register(tick, persistent=True)


def unregister() -> None:
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)
    remove_handlers(HANDLERS)
    _forget()
