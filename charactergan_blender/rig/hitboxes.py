"""A character's hitboxes: reading them, and keying them on and off."""

from dataclasses import replace
from typing import Any

from bpy.types import Depsgraph, Scene

from charactergan.sheets.hitbox import Hitbox, parts_in

from ..scene.action_range import ends_of
from ..scene.characters import Character
from .keyframes import curve_of
from .sampling import stepping
from .timeline import frame_length


def listed_hitboxes(character: Character, depsgraph: Depsgraph | None = None) -> list[Any]:
    owner = character.looks_owner
    stored = (owner.evaluated_get(depsgraph) if depsgraph else owner).charactergan.hitboxes
    return [hitbox for hitbox in stored if not hitbox.removed]


def defined(stored: Any) -> Hitbox:
    return Hitbox(stored.name, stored.group.strip(), parts_in(stored.parts))


def sample_hitboxes(character: Character, scene: Scene, frames: range) -> tuple[Hitbox, ...]:
    hitboxes = [defined(stored) for stored in listed_hitboxes(character)]
    if not hitboxes or character.settings.sheet.hitboxes == "none":
        return ()
    with stepping(character, scene, frames) as depsgraphs:
        rows = [[hitbox.on for hitbox in listed_hitboxes(character, depsgraph)] for depsgraph in depsgraphs]
    return tuple(
        replace(hitbox, off=tuple(frame for frame, row in enumerate(rows) if not row[index]))
        for index, hitbox in enumerate(hitboxes)
    )


def key_hitbox(character: Character, stored: Any, scene: Scene, frames: range, on: bool) -> None:
    """Other frames stay as they were keyed. If there were no keys, they get the opposite."""
    step, curve = frame_length(scene), curve_of(stored, "on")
    before, first, last, after = (f * step for f in (frames.start - 1, frames.start, frames[-1], frames.stop))
    action = stored.id_data.animation_data and stored.id_data.animation_data.action
    # A key outside an action would lengthen its clip.
    own = [ends_of(action) for clip in character.settings.clips if action and clip.action == action]
    around = [time for time in (before, after) if all(start <= time <= end for start, end in own)]
    keys = {time: curve.evaluate(time) > 0.5 if curve else not on for time in around}
    points: Any = curve.keyframe_points if curve else ()
    for point in reversed(points):
        if before < point.co.x < after:
            points.remove(point)
    for time, value in (keys | {first: on, last: on}).items():
        stored.on = value
        stored.keyframe_insert("on", frame=time, group=stored.name)
    if curve := curve_of(stored, "on"):
        stored.on = curve.evaluate(scene.frame_current * step) > 0.5
