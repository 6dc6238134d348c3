"""Putting keyframes on a stretch of the timeline, so that the frames outside it stay as they are."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from bpy.types import FCurve, NlaStrip, Object, Scene
from numpy.typing import NDArray

from charactergan.errors import CharacterGANError

from .channels import Channel
from .keyframes import (
    ALIGNED,
    AUTOMATIC,
    BEZIER,
    CLAMPED,
    CONSTANT,
    FREE,
    SAME_TIME,
    Keys,
    curve_of,
    curves_on,
    new_curve,
    new_keys,
    played_curves,
    read_keys,
    strips_on,
    write_keys,
)
from .timeline import frame_length

TRACK = "CharacterGAN"  # how the names of our NLA tracks begin


@dataclass(frozen=True)
class Splice:
    """New keyframes for one curve."""

    keys: Keys
    unkeyed: float  # what the property holds if it has no curve


Splices = Mapping[tuple[Channel, int], Splice]  # by channel and axis


def splice(splices: Splices, scene: Scene, before: bool, after: bool) -> None:
    """Into the active actions. `before` and `after` say on which sides there are frames to keep."""
    step = frame_length(scene)
    for (channel, axis), new in splices.items():
        curve = curve_of(channel.holder, channel.name, axis) or new_curve(channel, axis)
        old, (first, last) = read_keys(curve), new.keys["co"][[0, -1], 0]
        times = old["co"][:, 0]
        earlier, later = _rows(old, times < first - SAME_TIME), _rows(old, times > last + SAME_TIME)
        parts = [earlier, new.keys, later]
        for wanted, kept, edge, time in ((before, earlier, -1, first - step), (after, later, 0, last + step)):
            if len(kept["co"]):
                _freeze(kept, edge)
            if wanted:
                if new.keys["handle_left_type"][-1 - edge] != FREE:
                    _flatten(new.keys, -1 - edge)
                if not (
                    abs(kept["co"][:, 0] - (first + last) / 2) <= (last - first) / 2 + step + SAME_TIME
                ).any():
                    parts.append(_hold(curve, old, time, new.unkeyed))
        write_keys(curve, *parts)


def is_layered(animated: Object) -> bool:
    """More keys in its active action would override its NLA strips, or change what a cycle repeats."""
    looping = any(curve.modifiers or curve.extrapolation != "CONSTANT" for curve in curves_on(animated))
    return bool(strips_on(animated)) or (looping and animated.animation_data.use_nla)


def add_strip(animated: Object, splices: Splices, scene: Scene, name: str) -> None:
    """As an NLA strip above all else. The active action is pushed down, to play as it did."""
    animation = animated.animation_data
    if animation.use_tweak_mode:
        raise CharacterGANError(f"{animated.name} is in the NLA editor's tweak mode. Leave that first")
    times = np.concatenate([new.keys["co"][[0, -1], 0] for new in splices.values()])
    first, last = float(times.min()), float(times.max())
    if animation.action:
        start, end = animation.action.frame_range
        ends = np.array([scene.frame_start, scene.frame_end]) * frame_length(scene)
        settings = animation.action_blend_type, animation.action_extrapolation, animation.action_influence
        looping = any(curve.modifiers or curve.extrapolation != "CONSTANT" for curve in curves_on(animated))
        if looping:
            start, end = min(start, ends[0]), max(end, ends[1], first - frame_length(scene))
        strip = _push_down(animated, animation.action.name, start, end)
        strip.blend_type, strip.extrapolation = settings[:2]
        if settings[2] < 1:
            strip.influence, strip.use_animated_influence = settings[2], True
        animation.action_blend_type, animation.action_extrapolation, animation.action_influence = (
            "REPLACE",
            "HOLD",
            1,
        )
    for track in list(animation.nla_tracks):  # one of ours that the new one is to replace
        if track.name.startswith(TRACK) and [
            abs(s.frame_start - first) < SAME_TIME for s in track.strips
        ] == [True]:
            animation.nla_tracks.remove(track)

    # Beside the strip, Blender would put what nothing else animates at its default value.
    played = {(curve.data_path, curve.array_index) for curve in played_curves(animated)}
    if unkeyed := {(c, axis): new for (c, axis), new in splices.items() if (c.path, axis) not in played}:
        for (channel, axis), new in unkeyed.items():
            write_keys(new_curve(channel, axis), new_keys([first], [new.unkeyed]))
        animation.action.name = f"{animated.name} Unkeyed"
        _push_down(animated, "Unkeyed", first, first)
    splice(splices, scene, before=False, after=False)
    animation.action.name = name
    _push_down(animated, f"{TRACK} {name}", first, last).extrapolation = "NOTHING"


def _push_down(animated: Object, name: str, start: float, end: float) -> NlaStrip:
    animation = animated.animation_data
    track = animation.nla_tracks.new()
    track.name = name
    strip = track.strips.new(animation.action.name, int(start), animation.action)
    if hasattr(strip, "action_slot"):
        strip.action_slot = animation.action_slot
    strip.use_sync_length = False
    strip.action_frame_start, strip.action_frame_end = start, max(end, start + 0.1)
    strip.frame_start_ui = start
    animation.action = None
    return strip


def _rows(keys: Keys, chosen: NDArray[np.bool_]) -> Keys:
    return {field: values[chosen] for field, values in keys.items()}


def _freeze(keys: Keys, row: int) -> None:
    """Automatic handles would swing towards the new neighbour, and change the in-betweens behind them."""
    for side in ("handle_left_type", "handle_right_type"):
        if keys[side][row] in (AUTOMATIC, CLAMPED):
            keys[side][row] = ALIGNED


def _flatten(keys: Keys, row: int) -> None:
    """Like the first or last keyframe of a curve, whatever lies beside it."""
    points = keys["co"]
    reach = abs(points[row, 0] - points[(1 if row == 0 else -2) % len(points), 0]) / 3 or 1
    keys["handle_left"][row], keys["handle_right"][row] = points[row] - (reach, 0), points[row] + (reach, 0)
    _freeze(keys, row)


def _hold(curve: FCurve, old: Keys, time: float, unkeyed: float) -> Keys:
    """A keyframe on the value that the curve has now."""
    if not len(old["co"]):
        return new_keys([time], [unkeyed], CONSTANT)
    earlier = old["interpolation"][old["co"][:, 0] < time]
    return new_keys([time], [curve.evaluate(time)], earlier[-1] if len(earlier) else BEZIER)
