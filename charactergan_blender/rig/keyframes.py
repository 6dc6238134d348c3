"""Actions as Blender 4.2 to 5 spell them, and their keyframes in bulk."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, FCurve, NlaStrip, Object
from numpy.typing import ArrayLike, NDArray

from charactergan.core.plane import Floats

from .channels import Channel

Keys = dict[str, NDArray[Any]]  # by the name of a keyframe's property, with a row for each keyframe

CONSTANT, LINEAR, BEZIER = range(3)  # in `Keyframe.interpolation`
FREE, AUTOMATIC, ALIGNED, CLAMPED = 0, 1, 3, 4  # in `Keyframe.handle_left_type`
SAME_TIME = 0.01  # frames
POINTS = ("co", "handle_left", "handle_right")
NEW_KEY = {
    "interpolation": BEZIER,
    "easing": 0,
    "type": 0,
    "handle_left_type": CLAMPED,
    "handle_right_type": CLAMPED,
    "back": 1.70158,
    "amplitude": 0.8,
    "period": 4.1,
}


def curve_lists(action: Action, slot: Any = None) -> list[Any]:
    """The collections that hold its curves, to add to or remove from."""
    if not getattr(action, "layers", None):
        return [action.fcurves] if hasattr(action, "fcurves") else []
    bags = (bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    return [bag.fcurves for bag in bags if slot in (None, bag.slot)]


def curves_of(action: Action, slot: Any = None) -> list[FCurve]:
    return [curve for curves in curve_lists(action, slot) for curve in curves]


def curves_on(animated: Object) -> list[FCurve]:
    """Those of its active action."""
    return curves_in(animated.animation_data)


def curves_in(player: Any) -> list[FCurve]:
    """Of an object's animation data or of an NLA strip."""
    return curves_of(player.action, getattr(player, "action_slot", None)) if player and player.action else []


def strips_on(animated: Object) -> list[NlaStrip]:
    """Those that play."""
    animation = animated.animation_data
    tracks = animation.nla_tracks if animation and animation.use_nla else ()
    return [strip for track in tracks if not track.mute for strip in track.strips if not strip.mute]


def played_curves(animated: Object) -> list[FCurve]:
    return [
        curve for player in (animated.animation_data, *strips_on(animated)) for curve in curves_in(player)
    ]


def quoted(bone: str) -> str:
    """How the data paths of the bone of that name begin."""
    return f'pose.bones["{bpy.utils.escape_identifier(bone)}"]'


def idle_actions(armature: Object, bones: tuple[str, ...] = ()) -> list[tuple[Action, Any]]:
    """With their curves, the actions that move its bones, but for its active one and other objects' own."""
    bones, own = bones or tuple(map(quoted, armature.pose.bones.keys())), _actions_on(armature)
    taken = {action for other in bpy.data.objects for action in _actions_on(other)} - own
    taken.add(armature.animation_data and armature.animation_data.action)
    return [
        (action, curves)
        for action in bpy.data.actions
        if action not in taken and not action.library
        for curves in curve_lists(action)
        if any(curve.data_path.startswith(bones) for curve in curves)
    ]


def _actions_on(animated: Object) -> set[Action]:
    animation = animated.animation_data
    strips = [strip for track in animation.nla_tracks for strip in track.strips] if animation else []
    return {player.action for player in (animation, *strips) if player and player.action}


def animated_paths(animated: Object) -> set[str]:
    drivers = animated.animation_data.drivers if animated.animation_data else ()
    return {curve.data_path for curve in (*played_curves(animated), *drivers)}


def curve_of(holder: Any, name: str, axis: int = 0) -> FCurve | None:
    animation, path = holder.id_data.animation_data, Channel(holder, name).path
    if not (animation and animation.action):
        return None
    lists = curve_lists(animation.action, getattr(animation, "action_slot", None))
    return next(filter(None, (curves.find(path, index=axis) for curves in lists)), None)


def new_curve(channel: Channel, axis: int, group: str = "") -> FCurve:
    """With no keyframes, in the active action."""
    is_array = hasattr(value := getattr(channel.holder, channel.name), "__len__") and not isinstance(
        value, str
    )
    channel.holder.keyframe_insert(channel.name, index=axis if is_array else -1, group=group or channel.group)
    curve = curve_of(channel.holder, channel.name, axis)
    assert curve
    curve.keyframe_points.clear()
    return curve


def assign_action(animated: Object, action: Action | None, slot: Any = None) -> None:
    animation = animated.animation_data
    animation.action = action
    if action and hasattr(animation, "action_slot"):
        animation.action_slot = slot or animation.action_slot or next(iter(action.slots), None)


def read_keys(curve: FCurve, fields: Iterable[str] = (*POINTS, *NEW_KEY)) -> Keys:
    keys, points = {}, curve.keyframe_points
    for field in fields:
        kind = np.int32 if isinstance(NEW_KEY.get(field), int) else np.float32
        keys[field] = np.empty((len(points), 2) if field in POINTS else len(points), kind)
        points.foreach_get(field, keys[field].ravel())
    return keys


def key_times(curves: Iterable[FCurve]) -> Floats:
    """In order, and each once."""
    return np.unique(np.concatenate([[], *(read_keys(curve, ["co"])["co"][:, 0] for curve in curves)]))


def new_keys(times: ArrayLike, values: ArrayLike, interpolation: ArrayLike = BEZIER) -> Keys:
    points = np.column_stack([np.asarray(times), np.asarray(values)]).astype(np.float32)
    keys: Keys = {field: points.copy() for field in POINTS}
    for field, usual in (NEW_KEY | {"interpolation": interpolation}).items():
        keys[field] = np.full(len(points), usual, np.int32 if isinstance(NEW_KEY[field], int) else np.float32)
    return keys


def write_keys(curve: FCurve, *parts: Keys) -> None:
    """In place of all that it has."""
    points, count = curve.keyframe_points, sum(len(part["co"]) for part in parts)
    points.clear()
    points.add(count)
    for field in (*NEW_KEY, *POINTS):
        points.foreach_set(field, np.concatenate([part[field] for part in parts]).ravel())
    curve.update()
    curve.id_data.update_tag()


def copy_modifiers(source: FCurve, copy: FCurve) -> None:
    copy.extrapolation = source.extrapolation
    for original in source.modifiers:
        modifier = copy.modifiers.new(original.type)
        for setting in original.bl_rna.properties:
            if not setting.is_readonly:
                setattr(modifier, setting.identifier, getattr(original, setting.identifier))
