"""Where on the timeline a character is animated. With Time Stretching, keyframes' times are not frames."""

import math
from collections.abc import Iterable

from bpy.types import FCurve, NlaStrip, Object, Scene

from ..scene.characters import Character
from .controls import animated_objects
from .follow_channels import is_follow_through
from .keyframes import curves_in, curves_on, key_times, strips_on

LOOKS = "charactergan."  # how the data path of a state, a layer, mirroring or a switch begins
SWITCHES = ("charactergan.switches", "charactergan.hitboxes")  # these have a timing of their own


def frame_length(scene: Scene) -> float:
    """How far the keyframes' time goes from one frame to the next."""
    return scene.render.frame_map_old / scene.render.frame_map_new


def is_motion(curve: FCurve) -> bool:
    """As opposed to a look, a switch between FK and IK, or follow-through."""
    path = curve.data_path
    return not (path.startswith(LOOKS) or path.endswith(".influence") or is_follow_through(curve))


def keyed_frames(character: Character, switches: bool = False) -> list[float]:
    """The times of the rig's and its looks' keyframes, in the active actions. Switches count if asked."""
    return key_times(
        curve
        for target in _keyed_objects(character)
        for curve in _posing(character, target, curves_on(target), switches)
    ).tolist()


def posing_strips(character: Character, switches: bool = False) -> list[NlaStrip]:
    return [
        strip
        for target in _keyed_objects(character)
        for strip in strips_on(target)
        if not strip.action or _posing(character, target, curves_in(strip), switches)
    ]


def frames_in_use(character: Character, scene: Scene, switches: bool = False) -> tuple[float, float]:
    """The first and the last with a keyframe, an NLA strip or a clip. If none has, an empty stretch."""
    times = keyed_frames(character, switches)
    times += [
        time for strip in posing_strips(character, switches) for time in (strip.frame_start, strip.frame_end)
    ]
    frames = [round(time / frame_length(scene), 2) for time in times]
    frames += [end for clip in character.settings.clips if not clip.action for end in (clip.start, clip.end)]
    return min(frames, default=math.inf), max(frames, default=-math.inf)


def played_times(character: Character, scene: Scene) -> tuple[float, float]:
    """From the first to the last that is in use or in the scene's range."""
    first, last = frames_in_use(character, scene, switches=True)
    return min(first, scene.frame_start) * frame_length(scene), max(last, scene.frame_end) * frame_length(
        scene
    )


def free_frame(character: Character, scene: Scene, switches: bool = False) -> int:
    """Where a new clip starts: at the current frame, or after all that is there."""
    return math.floor(max(scene.frame_current, frames_in_use(character, scene, switches)[1] + 1))


def _keyed_objects(character: Character) -> list[Object]:
    return list(dict.fromkeys([*animated_objects(character), character.looks_owner]))


def _posing(character: Character, target: Object, curves: Iterable[FCurve], switches: bool) -> list[FCurve]:
    return [
        curve
        for curve in curves
        if (target != character.plane or curve.data_path.startswith(LOOKS))
        and (switches or not curve.data_path.startswith(SWITCHES))
        and not is_follow_through(curve)
    ]
