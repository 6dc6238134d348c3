"""Switching limbs between FK and IK. The side that takes over is keyed to match the other."""

import math
from collections.abc import Sequence

import bpy
import numpy as np
from bpy.types import Object, PoseBone, Scene

from ..scene.characters import Character
from ..scene.handlers import unwatched
from .channels import Channel, Values, current_values, transform_channels
from .clips import required_armature
from .controls import IkLimb, ik_limbs
from .follow_channels import own_motion, swing_muted
from .ik import show_handles
from .keyframes import (
    CONSTANT,
    curve_of,
    curves_on,
    idle_actions,
    key_times,
    new_keys,
    write_keys,
)
from .posing import apply_body, unkeyed_edits_kept
from .reading import PoseReader
from .sampling import stepping
from .solver import solve
from .splicing import Splice, splice
from .timeline import frame_length, is_motion, played_times, posing_strips
from .timing import Timing, every_frame, timing_of

SAME_PLACE, SAME_ANGLE = 1e-4, 5e-3  # the noise of rounding a pose, and of IK on a straight limb


def switch_ik(character: Character, scene: Scene, limbs: Sequence[IkLimb], use_ik: bool) -> None:
    """For the clip under the playhead, as far as the switch's own keyframes on either side.

    With Auto Keying it starts at the current frame.
    """
    stretches: dict[tuple[float, float], list[IkLimb]] = {}
    changing = [limb for limb in limbs if limb.rule.influence != use_ik]
    for limb in changing:
        stretches.setdefault(_stretch(character, scene, limb), []).append(limb)
    with unwatched():
        with own_motion(character):
            pose = PoseReader(character).read_body(bpy.context.evaluated_depsgraph_get())
        with unkeyed_edits_kept(character), swing_muted(character):
            for (start, stop), alike in stretches.items():
                _match_keys(character, scene, alike, use_ik, start, stop)
                for limb in alike:
                    _key_switch(limb, scene, use_ik, start, stop)
        for limb in limbs:
            limb.rule.influence = use_ik
        for limb in sorted(
            ik_limbs(required_armature(character)), key=_is_ever_on
        ):  # older rigs show all or none
            show_handles(limb, _is_ever_on(limb))
        with own_motion(character):
            apply_body(character, pose, _taking_over(changing, use_ik))


def hold_in_other_actions(limb: IkLimb) -> bool:
    """An action that does not key the switch would play with what another left. Says if there are any."""
    armature, path = limb.middle.id_data, Channel(limb.rule, "influence").path
    others = idle_actions(armature)
    for action, curves in others:
        if not curves.find(path):
            write_keys(curves.new(path), new_keys([action.frame_range[0]], [limb.rule.influence], CONSTANT))
    return bool(others)


def _taking_over(limbs: list[IkLimb], use_ik: bool) -> list[PoseBone]:
    return [bone for limb in limbs for bone in ([limb.handle] if use_ik else limb.fk_bones)]


def _is_ever_on(limb: IkLimb) -> bool:
    curve = curve_of(limb.rule, "influence")
    return bool(limb.rule.influence or (curve and any(key.co.y for key in curve.keyframe_points)))


def _stretch(character: Character, scene: Scene, limb: IkLimb) -> tuple[float, float]:
    """Its first frame, and the first one after it. Either may be infinite."""
    clips = [clip for clip in character.settings.clips if not clip.action]
    borders: list[float] = [frame for clip in clips for frame in (clip.start, clip.end + 1)]
    if curve := curve_of(limb.rule, "influence"):
        times, values = np.array([key.co for key in curve.keyframe_points]).reshape(-1, 2).T
        borders += (times[1:][np.diff(values) != 0] / frame_length(scene)).round().tolist()
    now = scene.frame_current
    borders += [now] * scene.tool_settings.use_keyframe_insert_auto
    start = max((frame for frame in borders if frame <= now), default=-math.inf)
    return start, min((frame for frame in borders if frame > now), default=math.inf)


def _match_keys(
    character: Character, scene: Scene, limbs: list[IkLimb], use_ik: bool, start: float, stop: float
) -> None:
    armature, step = limbs[0].middle.id_data, frame_length(scene)
    timing = _timing(character, scene, armature)
    if not len(timing.times):
        return
    whole = math.isinf(start) and math.isinf(stop)
    if timing.cycle and not whole:
        timing = every_frame(*played_times(character, scene), step)
    edges = [frame * step for frame in (start, stop - 1) if math.isfinite(frame)]
    if timing.times[0] < (now := scene.frame_current * step) < timing.times[-1]:
        edges.append(now)
    timing = timing.with_times(edges).between(start * step, (stop - 1) * step)

    reader, channels = PoseReader(character), list(current_values(character))
    paths = [(channel.holder.id_data, channel.path) for channel in channels]
    poses, rows = [], []
    with stepping(character, scene, timing.times / step) as depsgraphs:
        for depsgraph in depsgraphs:
            poses.append(reader.read_body(depsgraph))
            values = (owner.evaluated_get(depsgraph).path_resolve(path) for owner, path in paths)
            rows.append([(value,) if isinstance(value, int) else value[:] for value in values])
    old: Values = {
        c: np.array(column, np.float64) for c, column in zip(channels, zip(*rows, strict=True), strict=True)
    }
    new = solve(character, poses, old)

    splices = {}
    for bone in _taking_over(limbs, use_ik):
        for channel in filter(new.__contains__, transform_channels(bone)):
            changed = abs(new[channel] - old[channel]) > (
                SAME_PLACE if channel.name == "location" else SAME_ANGLE
            )
            for axis in np.flatnonzero(changed.any(axis=0)).tolist():
                keys = new_keys(timing.times, new[channel][:, axis], timing.interpolation)
                splices[channel, axis] = Splice(keys, old[channel][0, axis])
    splice(splices, scene, math.isfinite(start), math.isfinite(stop))
    timing.repeat(splices)


def _timing(character: Character, scene: Scene, armature: Object) -> Timing:
    if posing_strips(character):
        return every_frame(*played_times(character, scene), frame_length(scene))
    curves = [curve for curve in curves_on(armature) if is_motion(curve)]
    return timing_of(curves, played_times(character, scene), frame_length(scene))


def _key_switch(limb: IkLimb, scene: Scene, use_ik: bool, start: float, stop: float) -> None:
    """One that holds for the whole of the only action needs no keyframe."""
    before, after, step = math.isfinite(start), math.isfinite(stop), frame_length(scene)
    if hold_in_other_actions(limb) or before or after or curve_of(limb.rule, "influence"):
        keyed = key_times(curves_on(limb.middle.id_data)).tolist() or [scene.frame_current * step]
        times = np.unique(np.clip([keyed[0], keyed[-1]], start * step, (stop - 1) * step))
        times = np.union1d(times, [frame * step for frame in (start, stop - 1) if math.isfinite(frame)])
        keys = new_keys(times, [use_ik] * len(times), CONSTANT)
        splice(
            {(Channel(limb.rule, "influence"), 0): Splice(keys, limb.rule.influence)}, scene, before, after
        )
