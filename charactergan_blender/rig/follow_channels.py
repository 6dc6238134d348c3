"""Where follow-through is keyframed: on an object's delta location, and on a bone that is added to a bone."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import Action, FCurve, Object, PoseBone

from ..scene.characters import Character
from .keyframes import curves_of, curves_on

NAME = "Follow-Through"  # of our curves' group, our constraints and our bones' collection
BONE_CHANNELS = ("location", "rotation_euler")
LINEAR = 1  # in `Keyframe.interpolation`


@dataclass(frozen=True)
class Channel:
    target: Object
    name: str  # of the property
    bone: str = ""  # the animator's, which our own bone adds to

    @property
    def holder(self) -> Object | PoseBone:
        return added_bone(self.target.pose.bones[self.bone]) if self.bone else self.target


def added_bone(bone: PoseBone) -> PoseBone | None:
    rule = bone.constraints.get(NAME)
    return bone.id_data.pose.bones.get(rule.subtarget) if rule else None


def targets_of(character: Character) -> set[Object]:
    return {part for k in character.settings.keypoints for part in (k.target, k.empty) if part}


def channels_of(character: Character) -> list[Channel]:
    """Those that follow-through is on."""
    channels = []
    for target in targets_of(character):
        if any(is_ours(curve) and curve.data_path == "delta_location" for curve in curves_on(target)):
            channels.append(Channel(target, "delta_location"))
        for bone in filter(added_bone, target.pose.bones if target.pose else ()):
            channels += [Channel(target, name, bone.name) for name in BONE_CHANNELS]
    return channels


def is_ours(curve: FCurve) -> bool:
    return curve.group is not None and curve.group.name == NAME


@contextmanager
def own_motion(character: Character) -> Iterator[None]:
    """For posing: what is read or set in the block is the animator's pose, with nothing added to it."""
    if channels := channels_of(character):
        bpy.context.view_layer.update()  # or new keyframes would be played over the zeros
    kept = [(c.holder, c.name, tuple(getattr(c.holder, c.name))) for c in channels]
    for holder, name, _ in kept:
        setattr(holder, name, (0, 0, 0))
    try:
        yield
    finally:
        for holder, name, value in kept:
            setattr(holder, name, value)


def write_keys(channel: Channel, values: Mapping[int, Sequence[float]]) -> None:
    """Into the target's active action, by frame. An axis that never moves gets no curve."""
    frames = sorted(values)
    holder, table = channel.holder, np.array([values[frame] for frame in frames])
    for axis in np.flatnonzero(table.any(axis=0)).tolist():
        holder.keyframe_insert(channel.name, index=axis, frame=frames[0], group=NAME)
        address = holder.path_from_id(channel.name), axis
        curve = next(c for c in curves_on(channel.target) if (c.data_path, c.array_index) == address)
        moving = np.convolve(table[:, axis] != 0, [1, 1, 1])[1:-1] > 0  # with the rest on either side
        keys = np.column_stack([frames, table[:, axis]])[moving]
        curve.keyframe_points.add(len(keys) - 1)
        curve.keyframe_points.foreach_set("co", keys.astype(np.float32).ravel())
        curve.keyframe_points.foreach_set("interpolation", [LINEAR] * len(keys))
        curve.update()
    channel.target.animation_data.action.update_tag()


def remove_keys(character: Character) -> None:
    """From every action that the character's clips play."""
    channels = channels_of(character)
    for target in {channel.target for channel in channels}:
        animation = target.animation_data
        if animation and animation.action:
            _remove_curves(animation.action, getattr(animation, "action_slot", None))
    for clip in character.settings.clips:
        if clip.action:
            _remove_curves(clip.action, None)
    for channel in channels:
        setattr(channel.holder, channel.name, (0, 0, 0))
    bpy.context.view_layer.update()


def _remove_curves(action: Action, slot: object) -> None:
    ours = list(filter(is_ours, curves_of(action, slot)))
    layers = getattr(action, "layers", ())
    for owner in [bag for layer in layers for strip in layer.strips for bag in strip.channelbags] or [action]:
        for curve in [curve for curve in getattr(owner, "fcurves", ()) if curve in ours]:
            owner.fcurves.remove(curve)
