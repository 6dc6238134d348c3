"""Putting a character's empties or bones into one pose, and keyframing it."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from contextlib import contextmanager

import bpy
from bpy.types import FCurve

from charactergan.core.pose import Pose

from ..scene.characters import Character
from ..scene.handlers import unwatched
from ..scene.properties import BARE_STATE
from .channels import Channel, control_channels, current_values, mirrored_channel
from .controls import Control, animated_objects, ik_limbs, root_of
from .follow_channels import own_motion
from .keyframes import SAME_TIME, animated_paths, curve_of, curves_on
from .looks import LOOK_PROPERTIES, SWITCH_PROPERTIES, Setting, look_settings, setting_of
from .reading import PoseReader
from .solver import solve
from .timeline import frame_length, is_motion, keyed_frames


def apply_pose(character: Character, pose: Pose, key_at: float | None = None) -> None:
    """Hidden keypoints go with their neighbours. Nothing is keyframed unless `key_at` gives a frame."""
    PoseReader(character)  # says what the rig lacks
    with unwatched(), own_motion(character):
        apply_body(character, pose)
        animated = animated_paths(character.looks_owner)
        for channel, (value,) in look_settings(character, [pose]).items():
            if setting_of(channel, channel.path in animated) != value:
                unkeyed = value == BARE_STATE and channel.name == "layer" and channel.path not in animated
                setattr(channel.holder, channel.name, str(channel.holder.usual_layer) if unkeyed else value)
        if key_at is not None:
            key_pose(character, key_at, pose.pinned)


def apply_body(character: Character, pose: Pose, only: Collection[Control] | None = None) -> None:
    """All but its states, layers and hiding. Follow-through must be lifted."""
    bpy.context.view_layer.update()
    for channel, (value,) in solve(character, [pose], current_values(character)).items():
        if only is None or channel.holder in only:
            channel.set(value)


@contextmanager
def unkeyed_edits_kept(character: Character) -> Iterator[None]:
    """For a block that changes an action, which makes Blender play it over the animator's edits."""
    bpy.context.view_layer.update()
    values, owner = current_values(character), character.looks_owner.charactergan
    looks = [(look, name) for look in owner.looks for name in LOOK_PROPERTIES]
    looks += [(look, name) for look in owner.switches for name in SWITCH_PROPERTIES]
    kept = [(look, name, getattr(look, name)) for look, name in looks]
    try:
        yield
    finally:
        bpy.context.view_layer.update()
        for channel, (value,) in values.items():
            channel.set(value)
        for look, name, setting in kept:
            if getattr(look, name) != setting:
                setattr(look, name, setting)


def key_pose(character: Character, frame: float, pinned: tuple[int, ...] = ()) -> None:
    """Keyframe every control and every look that is in use, as they are now."""
    step = frame_length(bpy.context.scene)
    time = frame * step
    _key_looks(character, time, step, pinned)
    channels = control_channels(character)
    for armature in (target for target in animated_objects(character) if target.pose):
        switches = (Channel(limb.rule, "influence") for limb in ik_limbs(armature))
        channels += [channel for channel in switches if curve_of(channel.holder, channel.name)]
    for channel in channels:
        value = channel.get()
        axes = [axis for axis in range(len(value)) if curve_of(channel.holder, channel.name, axis)]
        for axis in {*axes, *channel.axes_in_use(value)}:
            index = axis if len(value) > 1 else -1
            channel.holder.keyframe_insert(channel.name, index=index, frame=time, group=channel.group)
    _hold_until_turns(character, time, step)


def _hold_until_turns(character: Character, time: float, step: float) -> None:
    """Half way to its mirror image a character has no width, so a turn gets no in-betweens."""
    facing = curve_of(character.looks_owner.charactergan, "mirrored")
    if facing is None:
        return

    def turns_at(time: float) -> bool:
        return facing.evaluate(time - step) != facing.evaluate(time)

    here = _key_index(facing, time)
    if not any(turns_at(key.co.x) for key in facing.keyframe_points[here : here + 3]):
        return
    usual = bpy.context.preferences.edit.keyframe_new_interpolation_type
    for curve in (curve for target in animated_objects(character) for curve in curves_on(target)):
        keys, index = curve.keyframe_points, _key_index(curve, time)
        if is_motion(curve) and index < len(keys) and abs(keys[index].co.x - time) < SAME_TIME:
            for at in range(max(index - 1, 0), index + 1):  # a new key has copied the hold of the one before
                held = at + 1 < len(keys) and turns_at(keys[at + 1].co.x)
                keys[at].interpolation = "CONSTANT" if held else usual


def _key_index(curve: FCurve, time: float) -> int:
    return bisect_left(curve.keyframe_points, time - SAME_TIME, key=lambda key: key.co.x)


def _key_looks(character: Character, time: float, step: float, pinned: tuple[int, ...]) -> None:
    """Those that have never left their default are left without keyframes."""
    owner, skeleton = character.looks_owner, character.info.skeleton
    plain = look_settings(character, [Pose.of(skeleton, character.info.rest.points)])
    defaults: dict[Channel, Setting | tuple[float, float]] = {mirrored_channel(character): False}
    defaults |= {channel: value for channel, (value,) in plain.items()}
    if root_of(character) is None:
        defaults[Channel(owner.charactergan, "squash")] = (1, 1)
    pins = {Channel(owner.charactergan.looks[skeleton.keypoints[k]], "layer") for k in pinned}
    animated, keyed = animated_paths(owner), None
    for channel, default in defaults.items():
        holder, name = channel.holder, channel.name
        if channel.path not in animated:
            value = tuple(holder.squash) if name == "squash" else setting_of(channel, channel in pins)
            if value == default:
                continue
            # Or it would reach back over earlier poses, and flip the art of later ones.
            keyed = keyed_frames(character) if keyed is None else keyed
            earlier, later = [t for t in keyed if t < time], [t for t in keyed if t > time]
            beside = earlier[-1:] if name == "squash" else [time - step] * bool(earlier)
            setattr(holder, name, default)
            for other in beside + later[:1] * (name in ("mirrored", "squash")):
                holder.keyframe_insert(name, frame=other)
            setattr(holder, name, value)
        holder.keyframe_insert(name, frame=time)
