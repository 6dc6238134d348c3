"""The hitboxes' outlines over the character. The worker shapes them, and the viewport never waits for it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

import bpy
import numpy as np

from charactergan.core.pose import Points
from charactergan.errors import CharacterGANError
from charactergan.rendering.frame_cache import frame_key
from charactergan.sheets.hitbox import HIT, HURT, Hitbox
from server_bridge import calls
from server_bridge.client import Request

from .. import engine
from ..preview import live, overlay
from ..preview.marks import Stroke
from ..rig.hitboxes import defined, listed_hitboxes
from ..scene import hitbox_settings
from ..scene.characters import Character
from ..ui.sidebar import redraw

COLOURS, OTHER_COLOUR = {HIT: (1.0, 0.15, 0.15), HURT: (0.1, 0.9, 0.3)}, (0.25, 0.55, 1.0)
POLL_SECONDS = 0.01


@dataclass
class Question:
    """One request at a time, so that during playback some answers arrive."""

    key: Hashable = None
    request: Request[Any] | None = None
    answer: Any = None  # the latest to arrive
    problem: str = ""

    def latest(self, key: Hashable, call: calls.Call[Any]) -> Any:
        if self.request and self.request.done():
            request, self.request = self.request, None
            try:
                self.answer, self.problem = engine.answer(request), ""
            except CharacterGANError as error:
                self.answer, self.problem = None, str(error)
                self.key = None if request.cancelled() else self.key
        if key != self.key and not self.request:
            self.key, self.request = key, engine.ask(call)
            if not bpy.app.timers.is_registered(_redraw_when_answered):
                bpy.app.timers.register(_redraw_when_answered, persistent=True)
        return self.answer


@dataclass
class Outlines:
    parts: Question = field(default_factory=Question)
    shapes: Question = field(default_factory=Question)


outlines: dict[int, Outlines] = {}  # by the character's uid


def strokes(character: Character) -> list[Stroke]:
    """Those that are keyed off are faint."""
    view, settings, shape = (
        live.views.get(character.uid),
        character.settings,
        character.settings.sheet.hitboxes,
    )
    if shape == "none" or not (view and view.info and view.pose) or view.problem:
        outlines.pop(character.uid, None)
        return []
    own, fingerprint = outlines.setdefault(character.uid, Outlines()), view.info.fingerprint
    try:
        of_parts: Sequence[Hitbox] = own.parts.latest(fingerprint, calls.PartHitboxes(character.model)) or ()
        hitbox_settings.part_names[character.looks_owner.session_uid] = [p for h in of_parts for p in h.parts]
        listed = listed_hitboxes(character)
        hitboxes = tuple(map(defined, listed)) or tuple(of_parts)
        if not (hitboxes and settings.show_hitboxes):
            return []
        key = frame_key(fingerprint, view.pose, character.render_settings), hitboxes, shape
        call = calls.HitboxShapes(character.model, view.pose, character.render_settings, hitboxes, shape)
        shapes: Mapping[str, Points] = own.shapes.latest(key, call) or {}
    except CharacterGANError:  # no worker is set up, which the sidebar says
        return []
    off = {stored.name for stored in listed if not stored.on}
    edges = []
    for hitbox in (hitbox for hitbox in hitboxes if hitbox.name in shapes):
        corners, (alpha, width) = shapes[hitbox.name], (0.35, 1) if hitbox.name in off else (1, 2.5)
        edge = partial(Stroke, colour=(*COLOURS.get(hitbox.group, OTHER_COLOUR), alpha), width=width)
        edges += [edge(np.array(ends)) for ends in pairwise([*corners, corners[0]])]
    return edges


def _redraw_when_answered() -> float | None:
    """Drawing takes the answers, and asks again if the pose has changed meanwhile."""
    requests = [q.request for own in outlines.values() for q in (own.parts, own.shapes) if q.request]
    if any(request.done() for request in requests):
        redraw()
    return POLL_SECONDS if not all(request.done() for request in requests) else None


def register() -> None:
    overlay.more_strokes.append(strokes)


def unregister() -> None:
    overlay.more_strokes.remove(strokes)
    if bpy.app.timers.is_registered(_redraw_when_answered):
        bpy.app.timers.unregister(_redraw_when_answered)
    outlines.clear()
