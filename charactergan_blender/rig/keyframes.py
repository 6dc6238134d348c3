"""Actions as Blender 4.2 to 5 spell them, and keyframing a character."""

from bisect import bisect_left
from typing import Any

import bpy
from bpy.types import Action, FCurve, Object

from charactergan.core.pose import Pose

from ..scene.characters import Character
from ..scene.properties import BARE_STATE
from .reading import follows_bone

ROTATIONS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
LOOK_PATHS = ("charactergan.looks", "charactergan.mirrored")


def curves_of(action: Action, slot: Any = None) -> list[FCurve]:
    if not getattr(action, "layers", None):
        return list(getattr(action, "fcurves", ()))
    bags = (bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    return [curve for bag in bags if slot in (None, bag.slot) for curve in bag.fcurves]


def curves_on(animated: Object) -> list[FCurve]:
    animation = animated.animation_data
    if not (animation and animation.action):
        return []
    return curves_of(animation.action, getattr(animation, "action_slot", None))


def curve_of(holder: Any, name: str) -> FCurve | None:
    path = holder.path_from_id(name)
    return next((curve for curve in curves_on(holder.id_data) if curve.data_path == path), None)


def assign_action(animated: Object, action: Action | None, slot: Any = None) -> None:
    animation = animated.animation_data
    animation.action = action
    if action and hasattr(animation, "action_slot"):
        animation.action_slot = slot or animation.action_slot or next(iter(action.slots), None)


def keyed_frames(character: Character) -> list[float]:
    """Where the keypoints' own objects, or their looks, have a keyframe. Speech and props do not count."""
    targets = {keypoint.target for keypoint in character.settings.keypoints}
    curves = [curve for target in targets if target for curve in curves_on(target)]
    curves = [curve for curve in curves if not curve.data_path.startswith("charactergan.switches")]
    curves += [curve for curve in curves_on(character.plane) if curve.data_path.startswith(LOOK_PATHS)]
    return sorted({key.co.x for curve in curves for key in curve.keyframe_points})


def key_pose(character: Character, frame: float) -> None:
    """Keyframe every keypoint's object or bone, and its look, as they are now."""
    _key_looks(character, frame)
    bones = set()
    for keypoint in character.settings.keypoints:
        if keypoint.target and follows_bone(keypoint):
            bones.add(keypoint.target.pose.bones[keypoint.bone])
        elif keypoint.target:
            keypoint.target.keyframe_insert("location", frame=frame, group="Object Transforms")
    for rule in [rule for bone in bones for rule in bone.constraints if rule.type == "IK"]:
        if rule.target == rule.id_data and rule.subtarget in rule.target.pose.bones:
            bones.add(rule.target.pose.bones[rule.subtarget])
    for bone in sorted(bones, key=lambda bone: bone.name):
        for channel in ("location", ROTATIONS.get(bone.rotation_mode, "rotation_euler"), "scale"):
            bone.keyframe_insert(channel, frame=frame, group=bone.name)
    _hold_until_turns(character, frame)


def _hold_until_turns(character: Character, frame: float) -> None:
    """Half way to its mirror image a character has no width, so a turn gets no in-betweens."""
    facing = curve_of(character.looks_owner.charactergan, "mirrored")
    if facing is None:
        return

    def turns_at(time: float) -> bool:
        return facing.evaluate(time - 1) != facing.evaluate(time)

    here = _key_index(facing, frame)
    if not any(turns_at(key.co.x) for key in facing.keyframe_points[here : here + 3]):
        return
    usual = bpy.context.preferences.edit.keyframe_new_interpolation_type
    targets = {keypoint.target for keypoint in character.settings.keypoints if keypoint.target}
    for curve in (curve for target in targets for curve in curves_on(target)):
        keys, index = curve.keyframe_points, _key_index(curve, frame)
        if curve.data_path.startswith("charactergan.") or index == len(keys) or keys[index].co.x != frame:
            continue
        for at in range(max(index - 1, 0), index + 1):  # a new key has copied the hold of the one before
            held = at + 1 < len(keys) and turns_at(keys[at + 1].co.x)
            keys[at].interpolation = "CONSTANT" if held else usual


def _key_index(curve: FCurve, frame: float) -> int:
    return bisect_left(curve.keyframe_points, frame, key=lambda key: key.co.x)


def look_values(character: Character, pose: Pose) -> list[tuple[Any, str, object]]:
    """Each property that holds a state, a layer or the like, with the value that `pose` gives it."""
    owner = character.looks_owner.charactergan
    values: list[tuple[Any, str, object]] = [(owner, "mirrored", pose.mirrored)]
    for index, label in enumerate(character.info.skeleton.keypoints):
        look = owner.looks[label]
        values.append((look, "state", pose.states[index] or BARE_STATE))
        values.append((look, "layer", str(pose.layers[index])))
        values.append((look, "hidden", bool(pose.hidden[index])))
    return values


def _key_looks(character: Character, frame: float) -> None:
    """Those that have never left their default are left without keyframes."""
    animated = {curve.data_path for curve in curves_on(character.looks_owner)}
    skeleton = character.info.skeleton
    for holder, name, default in look_values(character, Pose.of(skeleton, character.info.rest.points)):
        value = getattr(holder, name)
        if holder.path_from_id(name) not in animated:
            if value == default:
                continue
            # Or it would reach back over earlier poses, and flip the art of later ones.
            keyed = keyed_frames(character)
            beside = [frame - 1] if min(keyed, default=frame) < frame else []
            beside += [later for later in keyed if later > frame][:1] if name == "mirrored" else []
            setattr(holder, name, default)
            for other in beside:
                holder.keyframe_insert(name, frame=other)
            setattr(holder, name, value)
        holder.keyframe_insert(name, frame=frame)
