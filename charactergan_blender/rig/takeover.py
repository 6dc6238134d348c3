"""Add Armature: bones take over a character's pose and animation."""

import numpy as np
from bpy.types import Context, Object, Scene

from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError

from ..scene.characters import Character
from ..scene.handlers import unwatched
from ..scene.hitbox_settings import HITBOX_DEFINITION
from ..scene.selection import select_only
from .anatomy import anatomy_of
from .armature import build_armature
from .channels import Channel, rest_values
from .controls import follows_bone, ik_limbs, is_attached
from .dragging import knees_forward
from .ik import show_handles
from .keyframes import (
    copy_modifiers,
    curve_of,
    curves_in,
    curves_on,
    new_curve,
    read_keys,
    strips_on,
    write_keys,
)
from .keying import body_keys, held_until_turns, look_keys
from .looks import LOOK_PROPERTIES, SWITCH_PROPERTIES
from .posing import apply_body
from .reading import PoseReader
from .sampling import stepping
from .solver import solve
from .sources import constraints_on, source_objects
from .splicing import splice
from .timeline import LOOKS, frame_length, keyed_frames, played_times
from .timing import Timing, every_frame, timing_of


def add_armature(context: Context, character: Character, plant_feet: bool = False) -> None:
    """The empties are kept, out of sight. Follow-through must be lifted."""
    settings, scene = character.settings, context.scene
    if any(is_attached(keypoint) and follows_bone(keypoint) for keypoint in settings.keypoints):
        raise CharacterGANError(f"{character.name} already has an armature")
    reader, timing = PoseReader(character), _timing(character, scene)
    now = reader.read_body(context.evaluated_depsgraph_get())
    with stepping(character, scene, [*timing.times / frame_length(scene), scene.frame_current]) as depsgraphs:
        *bodies, played = map(reader.read_body, depsgraphs)
    if not keyed_frames(character) and all(body.key() == played.key() for body in bodies):
        bodies = []  # a constraint that never moves it needs no keys
    looks = _layered_looks(character, scene, reader)

    with unwatched():
        earlier = character.looks_owner
        armature, bones = build_armature(context, character)
        for label, bone in zip(character.info.skeleton.keypoints, bones, strict=True):
            keypoint = settings.keypoints[label]
            keypoint.target, keypoint.bone, keypoint.end = armature, bone, "HEAD"
        for empty in filter(None, (settings.root, *(keypoint.empty for keypoint in settings.keypoints))):
            empty.hide_viewport = True
        settings.armature = armature
        kept = _hand_over_looks(earlier, armature)
        character.learn_looks()
        if bodies:
            values = solve(character, bodies, rest_values(character))
            new = body_keys(values, timing.times, held_until_turns(bodies, timing.interpolation))
            splice(new, scene, before=False, after=False)
            timing.repeat(new)
        if looks:
            splice(look_keys(character, *looks, switches=True), scene, before=False, after=False)
        select_only(context, armature)
        for holder, name, value in kept:
            setattr(holder, name, value)
        if not bodies:
            apply_body(character, knees_forward(anatomy_of(character.info), now) if plant_feet else now)
        elif now.key() != played.key():  # an edit that is not keyed yet
            apply_body(character, now)
        for limb in ik_limbs(armature):
            if plant_feet and limb.is_leg:
                limb.rule.influence = 1
                show_handles(limb, True)


def _timing(character: Character, scene: Scene) -> Timing:
    """Strips, constraints and drivers have no keyframes to copy, so they are sampled at every frame."""
    sources, whole, step = source_objects(character), played_times(character, scene), frame_length(scene)
    curves = [curve for source in sources for curve in curves_on(source)]
    owner = character.looks_owner.charactergan
    curves += filter(
        None, (curve_of(owner, name, axis) for name, axis in (("mirrored", 0), ("squash", 0), ("squash", 1)))
    )
    timing = timing_of(curves, whole, step)
    if not any(
        strips_on(s) or constraints_on(s) or (s.animation_data and s.animation_data.drivers) for s in sources
    ):
        return timing
    ends = [
        end
        for source in sources
        for strip in strips_on(source)
        for end in (strip.frame_start, strip.frame_end)
    ]
    ends += [*whole, *timing.times]
    return every_frame(min(ends), max(ends), step)


def _layered_looks(
    character: Character, scene: Scene, reader: PoseReader
) -> tuple[list[Pose], np.ndarray] | None:
    """Every frame's, with its time, if NLA strips play them."""
    played = (curve for strip in strips_on(character.looks_owner) for curve in curves_in(strip))
    if not any(curve.data_path.startswith(LOOKS) for curve in played):
        return None
    times = every_frame(*played_times(character, scene), frame_length(scene)).times
    with stepping(character, scene, times / frame_length(scene)) as depsgraphs:
        return [reader.read(depsgraph) for depsgraph in depsgraphs], times


def _hand_over_looks(earlier: Object, armature: Object) -> list[tuple[object, str, object]]:
    """States, layers, switches and hitboxes, key for key. Returns their settings as they are now."""
    settings = []
    for group, fixed, names in (
        ("looks", ("name", "states", "usual_layer"), LOOK_PROPERTIES),
        ("switches", ("name", "states"), SWITCH_PROPERTIES),
        ("hitboxes", HITBOX_DEFINITION, ("on",)),
    ):
        olds, news = getattr(earlier.charactergan, group), getattr(armature.charactergan, group)
        for old in olds:
            new = news.add()
            for name in fixed:
                setattr(new, name, getattr(old, name))
        for old, new in zip(olds, news, strict=True):
            for name in names:
                setattr(new, name, getattr(old, name))
                settings.append((new, name, getattr(old, name)))
                if source := curve_of(old, name):
                    write_keys(curve := new_curve(Channel(new, name), 0), read_keys(source))
                    copy_modifiers(source, curve)
    return settings
