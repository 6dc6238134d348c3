"""Where follow-through is keyframed: on an object's delta location, and on a bone that is added to a bone."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import Action, FCurve, Object, PoseBone

from ..scene.characters import Character
from .channels import Channel
from .keyframes import LINEAR, curve_lists, new_curve, new_keys, played_curves, strips_on, write_keys

NAME = "Follow-Through"  # of our curves' group, our constraints and our bones' collection
BONE_CHANNELS = ("location", "rotation_euler")


@dataclass(frozen=True)
class FollowChannel:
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


def channels_of(character: Character) -> list[FollowChannel]:
    """Those that follow-through is on."""
    channels = []
    for target in targets_of(character):
        if any(
            is_follow_through(curve) and curve.data_path == "delta_location"
            for curve in played_curves(target)
        ):
            channels.append(FollowChannel(target, "delta_location"))
        for bone in filter(added_bone, target.pose.bones if target.pose else ()):
            channels += [FollowChannel(target, name, bone.name) for name in BONE_CHANNELS]
    return channels


def is_follow_through(curve: FCurve) -> bool:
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


@contextmanager
def swing_muted(character: Character) -> Iterator[None]:
    """As `own_motion`, and at every frame."""
    played = (curve for target in targets_of(character) for curve in played_curves(target))
    with own_motion(character):
        curves = [curve for curve in played if is_follow_through(curve) and not curve.mute]
        for curve in curves:
            curve.mute = True
        try:
            yield
        finally:
            for curve in curves:
                curve.mute = False


def key_channel(channel: FollowChannel, values: Mapping[int, Sequence[float]], step: float) -> None:
    """Into the target's active action, by frame. An axis that never moves gets no curve."""
    frames = sorted(values)
    table = np.array([values[frame] for frame in frames])
    for axis in np.flatnonzero(table.any(axis=0)).tolist():
        curve = new_curve(Channel(channel.holder, channel.name), axis, NAME)
        moving = np.convolve(table[:, axis] != 0, [1, 1, 1])[1:-1] > 0  # with the rest on either side
        write_keys(curve, new_keys(np.array(frames)[moving] * step, table[moving, axis], LINEAR))


def remove_keys(character: Character) -> None:
    """From every action that the character's clips or NLA strips play."""
    channels = channels_of(character)
    for target in {channel.target for channel in channels}:
        for player in (target.animation_data, *strips_on(target)):
            if player and player.action:
                _remove_curves(player.action, getattr(player, "action_slot", None))
    for clip in character.settings.clips:
        if clip.action:
            _remove_curves(clip.action, None)
    for channel in channels:
        setattr(channel.holder, channel.name, (0, 0, 0))
    bpy.context.view_layer.update()


def _remove_curves(action: Action, slot: object) -> None:
    for curves in curve_lists(action, slot):
        for curve in list(filter(is_follow_through, curves)):
            curves.remove(curve)
