"""Closing a loop, and making the second half of a cycle from its first."""

import numpy as np
from bpy.types import FCurve, Scene

from charactergan.errors import CharacterGANError
from charactergan.motion.presets.swapping import swapped

from ..rig.clips import frames_of, playing_clip
from ..rig.follow_channels import is_follow_through, swing_muted
from ..rig.keyframes import BEZIER, CONSTANT, FREE, POINTS, SAME_TIME, Keys, key_times, read_keys, write_keys
from ..rig.keying import key_poses
from ..rig.posing import apply_pose
from ..rig.sampling import sample_poses
from ..rig.timeline import SWITCHES, frame_length
from ..scene.characters import Character
from ..scene.properties import Clip
from .curves import beside, cut
from .library import figure_for
from .retiming import clip_curves, flanked, last_keyed, retime


def _posing_curves(character: Character, scene: Scene, clip: Clip) -> list[FCurve]:
    curves = clip_curves(character, scene, clip)
    return [
        curve for curve in curves if not (curve.data_path.startswith(SWITCHES) or is_follow_through(curve))
    ]


def close_loop(character: Character, scene: Scene, clip: Clip) -> None:
    """Lead back to the first pose, at the speed with which the clip starts.

    The first pose returns on the frame after the last. If the last is keyed, or the next is another clip's,
    it returns on the last and the clip ends a frame sooner. What a key there lacks is spread over the clip.
    """
    if len(frames_of(clip, scene)) < 3:
        raise CharacterGANError(f"{clip.name} is too short to loop")
    step, curves = frame_length(scene), _posing_curves(character, scene, clip)

    def is_keyed(frame: int) -> bool:
        return bool((np.abs(key_times(curves) - frame * step) < SAME_TIME).any())

    was_loop, clip.loop = clip.loop, True
    has_room = last_keyed(character, clip) > clip.end
    if not has_room or (is_keyed(clip.end) and not (was_loop and is_keyed(clip.end + 1))):
        clip.end -= 1
    spread, first, last = is_keyed(clip.end + 1), clip.start * step, (clip.end + 1) * step
    for curve in curves:
        if np.ptp(read_keys(curve, ["co"])["co"][:, 1]):
            before, after = beside(curve, first - step, last + step, flanked(character, clip))
            write_keys(curve, *before, _closed(curve, first, last, spread), *after)


def _closed(curve: FCurve, first: float, last: float, spread: bool) -> Keys:
    old, keys = read_keys(curve), cut(curve, first, last)
    times, values = keys["co"].T
    gap = values[0] - values[-1]
    if curve.data_path.endswith("rotation_euler"):  # a limb may have gone right round
        gap = (gap + np.pi) % (2 * np.pi) - np.pi
    inside = (first - SAME_TIME < old["co"][:, 0]) & (old["co"][:, 0] < last + SAME_TIME)
    if (old["interpolation"][inside] == CONSTANT).all():
        values[-1] = values[0]
        return keys
    if abs(gap) < 1e-5 and (old["handle_right_type"][inside] == FREE).all():
        return keys
    for field in POINTS:
        keys[field][:, 1] += gap * (
            (keys[field][:, 0] - first) / (last - first) if spread else times == times[-1]
        )
    if not spread:
        keys["interpolation"][-2] = old["interpolation"][inside][-1]
    spans, rates = np.diff(times), np.diff(values) / np.diff(times)
    slope = 2 * rates[0] * rates[-1] / (rates[0] + rates[-1]) if rates[0] * rates[-1] > 0 else 0
    for row in (0, -1):
        keys["handle_left"][row] = keys["co"][row] - np.array([1, slope]) * spans[-1] / 3
        keys["handle_right"][row] = keys["co"][row] + np.array([1, slope]) * spans[0] / 3
    if not spread and len(times) > 2 and keys["interpolation"][-2] == BEZIER:  # no longer the last keyframe
        for side in ("handle_left_type", "handle_right_type"):
            keys[side][-2] = old[side][inside][-1]
    return keys


def mirror_half(character: Character, scene: Scene, clip: Clip) -> None:
    """The second half becomes the first with near and far limbs swapped, and leads back to the start."""
    count, step = len(frames_of(clip, scene)), frame_length(scene)
    if count % 2:
        raise CharacterGANError(f"{clip.name} has {count} frames, which do not halve. Make it an even number")
    figure, curves = figure_for(character), _posing_curves(character, scene, clip)
    with playing_clip(character, clip.action), swing_muted(character):
        (opposite,) = swapped(figure, sample_poses(character, scene, [clip.start]))
        clip.loop = True
        if last_keyed(character, clip) == clip.end:  # it moves to where the frame after it is free
            retime(character, scene, clip, count)
        middle, last = clip.start + count // 2, clip.end + 1
        keyed = key_times(curves) / step - clip.start
        for curve in curves:
            keys, (_, after) = read_keys(curve), beside(curve, 0, (last + 1) * step, flanked(character, clip))
            earlier = keys["co"][:, 0] < middle * step - SAME_TIME
            if earlier.any():
                write_keys(curve, {field: values[earlier] for field, values in keys.items()}, *after)
        apply_pose(character, opposite, key_at=middle)
        half = sample_poses(character, scene, range(clip.start, middle + 1))
        beats = {round(frame) for frame in keyed if 0 <= frame < count / 2}
        poses = [*swapped(figure, half[:-1]), half[0]]
        key_poses(character, scene, poses, range(middle, last + 1), beats=sorted(beats), joined=True)
