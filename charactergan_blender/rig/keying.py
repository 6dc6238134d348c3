"""Keyframing a list of poses on empties or bones, in time that is linear in their number."""

from collections.abc import Sequence

import bpy
import numpy as np
from bpy.types import Object, Scene
from numpy.typing import ArrayLike

from charactergan.core.plane import Floats
from charactergan.core.pose import Pose

from ..scene.characters import Character
from ..scene.handlers import unwatched
from .channels import Channel, Values, rest_values
from .controls import ik_limbs
from .follow_channels import own_motion
from .ik_switch import hold_in_other_actions
from .keyframes import BEZIER, CONSTANT, animated_paths, new_keys, played_curves
from .looks import Setting, as_numbers, look_settings, setting_of, switch_settings
from .reading import PoseReader
from .solver import solve
from .splicing import Splice, add_strip, is_layered, splice
from .thinning import fewer_keys
from .timeline import LOOKS, frame_length, frames_in_use

NewKeys = dict[tuple[Channel, int], Splice]


def key_poses(
    character: Character,
    scene: Scene,
    poses: Sequence[Pose],
    frames: Sequence[float],
    *,
    name: str = "Clip",
    interpolation: ArrayLike = BEZIER,
    switches: bool = False,
    planted: bool = False,
    beats: Sequence[int] | None = None,
    joined: bool = False,
) -> None:
    """A key for each pose on its frame, in place of those from the first of these frames to the last.

    The frames before and after play as they did. Where NLA strips or cycles would be disturbed, the keys
    become a strip called `name`. `interpolation` is one for all keys or one for each. Switches are left alone
    unless asked for. With `planted`, an armature's legs use IK, so that the feet stay put between keys.
    With `beats`, the frames must be consecutive. Only those poses get keys, and as few others as it takes
    to play them all. With `joined`, the earlier keys lead into the first of these.
    """
    PoseReader(character)  # says what the rig lacks
    times = np.array(frames) * frame_length(scene)
    with unwatched():
        with own_motion(character):
            bpy.context.view_layer.update()
            values = solve(character, poses, rest_values(character))
            new = body_keys(values, times, held_until_turns(poses, interpolation))
        if beats is not None:
            new |= fewer_keys(character, new, len(poses), beats)
        new |= look_keys(character, poses, times, switches)
        if planted and (armature := character.settings.armature):
            for limb in (limb for limb in ik_limbs(armature) if limb.is_leg):
                hold_in_other_actions(limb)
                keys = new_keys(np.unique(times[[0, -1]]), np.ones_like(np.unique(times[[0, -1]])), CONSTANT)
                new[Channel(limb.rule, "influence"), 0] = Splice(keys, limb.rule.influence)
        first, last = frames_in_use(character, scene, switches)
        by_object: dict[Object, NewKeys] = {}
        for (channel, axis), keys_of_curve in new.items():
            by_object.setdefault(channel.holder.id_data, {})[channel, axis] = keys_of_curve
        for animated, splices in by_object.items():
            if is_layered(animated):
                add_strip(animated, splices, scene, name)
            else:
                splice(splices, scene, before=first < frames[0] and not joined, after=last > frames[-1])
        bpy.context.view_layer.update()


def held_until_turns(poses: Sequence[Pose], interpolation: ArrayLike) -> Floats:
    """Half way to its mirror image a character has no width, so a turn gets no in-betweens."""
    mirrored = np.array([pose.mirrored for pose in poses])
    return np.where(np.diff(mirrored, append=mirrored[-1]), CONSTANT, interpolation)


def body_keys(values: Values, times: Floats, interpolation: Floats) -> NewKeys:
    """Mirroring and an older rig's squash are left without keys while they are not in use."""
    new: NewKeys = {}
    played: dict[Object, set[tuple[str, int]]] = {}
    for channel, rows in values.items():
        animated, path, now = channel.holder.id_data, channel.path, channel.get()
        if animated not in played:
            played[animated] = {(curve.data_path, curve.array_index) for curve in played_curves(animated)}
        keyed = {axis for axis in range(len(now)) if (path, axis) in played[animated]}
        if path.startswith(LOOKS) and not keyed and (rows == now).all():
            continue
        for axis in sorted(keyed.union(channel.axes_in_use(rows))):
            stepped = channel.name == "mirrored"
            keys = _steps(times, rows[:, axis]) if stepped else new_keys(times, rows[:, axis], interpolation)
            new[channel, axis] = Splice(keys, now[axis])
    return new


def look_keys(character: Character, poses: Sequence[Pose], times: Floats, switches: bool) -> NewKeys:
    """Those that have no keys, and that the poses do not change, get none."""
    character.learn_looks()
    settings: dict[Channel, list[Setting]] = look_settings(character, list(poses))
    if switches:
        settings |= switch_settings(character, list(poses))
    new: NewKeys = {}
    animated = animated_paths(character.looks_owner)
    for channel, wanted in settings.items():
        now = setting_of(channel, is_animated := channel.path in animated)
        if is_animated or set(wanted) != {now}:
            *numbers, unkeyed = as_numbers(channel, [*wanted, now])
            keys = new_keys(times, numbers) if channel.name == "turn" else _steps(times, np.array(numbers))
            new[channel, 0] = Splice(keys, unkeyed)
    return new


def _steps(times: Floats, values: Floats) -> dict[str, Floats]:
    """Only where the value changes, and at both ends."""
    changes = np.diff(values, prepend=np.nan) != 0
    changes[-1] = True
    return new_keys(times[changes], values[changes], CONSTANT)
