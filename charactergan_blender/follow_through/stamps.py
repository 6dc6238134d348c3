"""Telling whether follow-through still belongs to the animation, without playing either."""

import hashlib
from collections.abc import Iterable

import numpy as np
from bpy.types import FCurve, Scene

from ..rig.channels import Channel, control_channels, transform_channels
from ..rig.follow_channels import channels_of, is_follow_through
from ..rig.keyframes import POINTS, curves_of, played_curves, read_keys, strips_on
from ..rig.sources import constraints_on, source_objects
from ..rig.timeline import LOOKS, frame_length
from ..scene.characters import Character
from .options import options_of, springs_of

STRIP_SETTINGS = (
    "frame_start",
    "frame_end",
    "action_frame_start",
    "action_frame_end",
    "repeat",
    "use_reverse",
)


def stamp(character: Character, scene: Scene) -> None:
    """Note that the follow-through as it is belongs to the animation as it is."""
    options = options_of(character)
    options.keyed_for, options.keyed_as = _animation_stamp(character, scene), _swing_stamp(character)


def is_out_of_date(character: Character, scene: Scene) -> bool:
    keyed_for = options_of(character).keyed_for
    return bool(keyed_for and channels_of(character)) and keyed_for != _animation_stamp(character, scene)


def was_edited(character: Character) -> bool:
    """Whether the animator has changed its own keyframes."""
    return options_of(character).keyed_as != _swing_stamp(character)


def _swing_stamp(character: Character) -> str:
    return _digest([], filter(is_follow_through, _curves(character)))


def _animation_stamp(character: Character, scene: Scene) -> str:
    clips, render = character.settings.clips, scene.render
    curves = [curve for curve in _curves(character) if _moves_keypoints(curve)]
    facts: list[object] = [springs_of(character), render.fps / render.fps_base, frame_length(scene)]
    facts += [(clip.start, clip.end, clip.loop) for clip in clips] or [scene.frame_start, scene.frame_end]
    if _uses_timeline(character):
        sources = source_objects(character)
        facts += [getattr(strip, name) for s in sources for strip in strips_on(s) for name in STRIP_SETTINGS]
        channels = control_channels(character) + [c for source in sources for c in transform_channels(source)]
        channels += [Channel(rule, "influence") for source in sources for rule in constraints_on(source)]
        facts += _unkeyed(channels)
    return _digest(facts, curves)


def _unkeyed(channels: list[Channel]) -> list[float]:
    keyed = set()
    for owner in {channel.holder.id_data for channel in channels}:
        drivers = owner.animation_data.drivers if owner.animation_data else ()
        keyed |= {(owner, curve.data_path, curve.array_index) for curve in (*played_curves(owner), *drivers)}
    return [
        round(value, 4) + 0.0
        for channel in channels
        for axis, value in enumerate(channel.get().tolist())
        if (channel.holder.id_data, channel.path, axis) not in keyed
    ]


def _uses_timeline(character: Character) -> bool:
    return not all([clip.action for clip in character.settings.clips] or [None])


def _curves(character: Character) -> list[FCurve]:
    """Those of every clip. Which action is active does not matter to clips that are actions."""
    curves = [curve for clip in character.settings.clips if clip.action for curve in curves_of(clip.action)]
    if _uses_timeline(character):
        curves += [curve for source in source_objects(character) for curve in played_curves(source)]
        curves += [curve for curve in played_curves(character.plane) if curve.data_path.startswith(LOOKS)]
    return curves


def _moves_keypoints(curve: FCurve) -> bool:
    path = curve.data_path
    return not is_follow_through(curve) and (
        not path.startswith(LOOKS) or path.endswith(("mirrored", "hidden"))
    )


def _digest(facts: list[object], curves: Iterable[FCurve]) -> str:
    """The order of the curves is left out, since Blender changes it at will."""
    parts = []
    for curve in curves:
        keys = read_keys(curve, (*POINTS, "interpolation", "easing")).values()
        settings = (curve.array_index, curve.mute, curve.extrapolation, [m.type for m in curve.modifiers])
        numbers = np.concatenate([field.ravel() for field in keys]).round(3) + 0.0
        parts.append(hashlib.sha256(repr(settings).encode() + numbers.tobytes()).digest())
    return hashlib.sha256(repr(facts).encode() + b"".join(sorted(parts))).hexdigest()
