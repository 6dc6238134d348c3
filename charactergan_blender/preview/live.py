"""Keeping each plane in step with its keypoints: the baked frame if that matches, else a new one."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field

import bpy
from bpy.types import Depsgraph, Scene

from charactergan.core.canvas import Canvas
from charactergan.core.pose import Pose
from charactergan.model.info import ModelInfo
from charactergan.rendering.frame import Frame

from ..baked import freshness
from ..baked.record import Bake
from ..rig.reading import read_pose
from ..scene import surface
from ..scene.characters import Character, characters_among, shown_characters
from ..scene.duplicates import separate_duplicates
from ..ui.tasks import USERS_ERRORS
from .drafts import draft_step, in_pixels
from .frames import Channel

GROWTH = 128  # pixels; resizing the image is slow, so it is done seldom


@dataclass
class View:
    channel: Channel = field(default_factory=Channel)
    info: ModelInfo | None = None
    pose: Pose | None = None  # as the rig has it
    baked: bool = False  # the plane shows the bake
    painted: Frame | None = None  # what the preview image holds
    fault: Exception | None = None  # of the rig or the model, as opposed to the worker's

    @property
    def problem(self) -> str:
        return str(self.fault or self.channel.problem)


views: dict[int, View] = {}  # by the character's uid


def view_of(character: Character) -> View:
    return views.get(character.uid) or views.setdefault(character.uid, View())


def shown_frame(character: Character) -> Frame | None:
    """None while the plane shows the bake or a draft."""
    channel = view_of(character).channel
    return None if channel.step else channel.frame


def drafting() -> bool:
    return any(view.channel.step and not view.problem for view in views.values())


def waiting() -> bool:
    return any(view.channel.waiting for view in views.values())


def answered() -> bool:
    return any(view.channel.answered for view in views.values())


def update(scene: Scene, depsgraph: Depsgraph, wait: bool = False, in_motion: bool = False) -> None:
    """`in_motion` allows drafts, for the characters whose pose has changed."""
    characters = shown_characters(scene, depsgraph)
    separate_duplicates(characters)
    for gone in views.keys() - {character.uid for character in characters}:
        del views[gone]
    unbaked = []
    for character in characters:
        with _noting_faults(character) as view:
            pose = _read(character, view, scene, depsgraph)
            if not view.baked:
                may_draft = in_motion and view.info is not None and not view.info.generator
                unbaked.append(
                    (character, pose, may_draft and not view.channel.wants_in_full(character, pose))
                )
    step = draft_step([character for character, _, moves in unbaked if moves])
    for character, pose, moves in unbaked:
        with _noting_faults(character) as view:
            view.channel.collect()
            view.channel.want(character, pose, step if moves else 0)
            _show(character, view, wait)


@contextlib.contextmanager
def _noting_faults(character: Character) -> Iterator[View]:
    view = view_of(character)
    try:
        yield view
        view.fault = None
    except USERS_ERRORS as error:
        view.fault, view.pose, view.baked = error.with_traceback(None), None, False
        view.channel.want_nothing()


def followed() -> list[Character]:
    """Those that the last update saw."""
    return [character for character in characters_among(bpy.data.objects) if character.uid in views]


def collect() -> None:
    """Show the frames that have arrived, without reading the rigs again."""
    for character in followed():
        view = view_of(character)
        if view.channel.answered:
            with contextlib.suppress(*USERS_ERRORS):  # the next update says what is wrong
                _show(character, view, wait=False)


def _read(character: Character, view: View, scene: Scene, depsgraph: Depsgraph) -> Pose:
    """Also shows the baked frame, if that has this pose."""
    surface.texture_of(character.plane)
    if view.info is not character.info:
        view.info = character.info
        if stored := Bake.of(character):
            stored.upgrade()
        character.learn_looks()
        surface.warn(character.plane, False)  # it was saved so for those who lack the add-on
    view.pose = read_pose(character, depsgraph)
    bake = Bake.of(character) if character.settings.show_bake or depsgraph.mode == "RENDER" else None
    view.baked = bake is not None and freshness.shows(bake, scene.frame_current, view.pose)
    if bake and view.baked:
        view.channel.want_nothing()
        bake.show(scene)
    return view.pose


def _show(character: Character, view: View, wait: bool) -> None:
    view.channel.collect(wait)
    frame, settings = view.channel.frame, character.settings
    if frame is None or view.info is None:
        return
    if settings.preview is None or not settings.preview.size[0]:
        settings.preview, view.painted = surface.new_preview(character.name), None
    step = view.channel.step or 1
    canvas = _canvas_for(frame.box, view.info.canvas.in_samples(step))
    if frame is not view.painted:
        surface.paint(settings.preview, frame.on(canvas))
        view.painted = frame
    surface.show(character.plane, settings.preview, in_pixels(canvas, step))


def _canvas_for(box: Canvas, drawings: Canvas) -> Canvas:
    """The drawings' canvas, moved and grown only as far as it takes to hold the character."""
    width, height = (
        side + max(-((side - needed) // GROWTH), 0) * GROWTH
        for side, needed in ((drawings.width, box.width), (drawings.height, box.height))
    )
    left = min(max(drawings.left, box.right - width), box.left)
    return Canvas(left, min(max(drawings.top, box.bottom - height), box.top), width, height)
