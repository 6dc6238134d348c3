"""Making a clip longer or shorter. No other frame of the timeline changes."""

import math

from bpy.types import FCurve, Scene

from charactergan.errors import CharacterGANError

from ..rig.clips import frames_of, markers_in
from ..rig.controls import animated_objects
from ..rig.keyframes import SAME_TIME, curves_of, curves_on, key_times, write_keys
from ..rig.sampling import frame_range
from ..rig.splicing import is_layered
from ..rig.timeline import LOOKS, frame_length
from ..scene.characters import Character
from ..scene.properties import Clip
from .curves import beside, cut, stretched


def clip_curves(character: Character, scene: Scene, clip: Clip) -> list[FCurve]:
    """Those that pose the character during the clip."""
    if clip.action:
        refuse_time_stretching(scene)
        return [curve for curve in curves_of(clip.action) if curve.keyframe_points]
    animated = dict.fromkeys([*animated_objects(character), character.looks_owner])
    if layered := next(filter(is_layered, animated), None):
        raise CharacterGANError(
            f"{layered.name} is played by NLA strips or cycle modifiers. Change its timing there"
        )
    return [
        curve
        for target in animated
        for curve in curves_on(target)
        if curve.keyframe_points and (target != character.plane or curve.data_path.startswith(LOOKS))
    ]


def refuse_time_stretching(scene: Scene) -> None:
    if frame_length(scene) != 1:
        raise CharacterGANError("Turn Time Stretching off to change a clip that is an action")


def neighbours(character: Character, clip: Clip) -> list[Clip]:
    """The other clips on its timeline, or in its action."""
    return [other for other in character.settings.clips if other != clip and other.action == clip.action]


def flanked(character: Character, clip: Clip) -> tuple[bool, bool]:
    """Whether other clips lie before it, and after it."""
    others = neighbours(character, clip)
    return any(other.start < clip.start for other in others), any(other.end > clip.end for other in others)


def last_keyed(character: Character, clip: Clip) -> int:
    """A loop's first pose comes again on the frame after its last, unless that is another clip's."""
    taken = any(other.start <= clip.end + 1 <= other.end for other in neighbours(character, clip))
    return clip.end + (clip.loop and not taken)


def retime(character: Character, scene: Scene, clip: Clip, length: int) -> None:
    """With its events. If it would run into what follows, it moves to the end of the timeline."""
    old, curves, step = frames_of(clip, scene), clip_curves(character, scene, clip), frame_length(scene)
    frame_range(1, length, "The retimed clip")
    others, last = neighbours(character, clip), last_keyed(character, clip)
    if shared := [other.name for other in others if other.start <= clip.end and other.end >= clip.start]:
        raise CharacterGANError(f"{clip.name} shares frames with {shared[0]}, which would change too")
    keyed = (key_times(curves) / step).round(2).tolist()
    start = clip.start
    if start + length - 1 + clip.loop >= _next_in_use(keyed, others, last):
        start = math.floor(max([*keyed, *(other.end + other.loop for other in others), last])) + 1
    new_last = start + length - 1 + last - clip.end
    for curve in curves:
        if len(curve.keyframe_points) == 1:
            continue
        inside = cut(curve, clip.start * step, last * step)
        reach = max(last, new_last + clip.loop - (last - clip.end)) if start == clip.start else last
        before, after = beside(curve, (clip.start - 1) * step, (reach + 1) * step, flanked(character, clip))
        moved = stretched(inside, (clip.start * step, last * step), (start * step, new_last * step))
        write_keys(curve, *before, moved, *after)
    for marker in markers_in(character, scene, clip.action, old):
        share = (marker.frame - clip.start) / max(last - clip.start, 1)
        marker.frame = min(start + round(share * (new_last - start)), start + length - 1)
    clip.start, clip.end = start, start + length - 1


def _next_in_use(keyed: list[float], others: list[Clip], last: int) -> float:
    """Keys on the very next frame only hold the pose for the gap, if nothing follows them but a clip."""
    next_clip = min((other.start for other in others if other.start > last), default=math.inf)
    loose = [frame for frame in keyed if last + SAME_TIME < frame < next_clip]
    return next_clip if loose == [last + 1] and next_clip < math.inf else min([next_clip, *loose])
