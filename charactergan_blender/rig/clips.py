"""A character's clips, as the poses and events of their frames."""

from contextlib import nullcontext
from dataclasses import dataclass

import bpy
from bpy.types import Action, Object, Scene

from charactergan.core.limits import MAX_FRAMES
from charactergan.core.names import numbered
from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError
from charactergan.sheets.clip import Event

from ..scene.action_range import ends_of, follow_action, may_be_cut_short
from ..scene.characters import Character
from ..scene.properties import Clip
from .controls import follows_bone
from .keyframes import curves_of
from .sampling import action_alone, frame_range, sample_poses, scene_frames
from .timeline import frame_length


@dataclass(frozen=True)
class SampledClip:
    name: str
    loop: bool
    step: int
    frames: range
    on_timeline: bool  # false for an action, whose frames are not the scene's
    poses: list[Pose]
    events: tuple[Event, ...]


def sample_clips(character: Character, scene: Scene, chosen: bool = False) -> list[SampledClip]:
    """With no clips, the scene's range is one that does not loop. `chosen` takes only those to export."""
    wanted = [clip for clip in character.settings.clips if clip.export or not chosen]
    if character.settings.clips and not wanted:
        raise CharacterGANError(f"No clip of {character.name} is ticked for export. Tick one under Clips")
    for clip in wanted:
        follow_action(clip)
    clips = [(clip.name, clip.loop, clip.step, _frames_of(clip, scene), clip.action) for clip in wanted] or [
        (character.name, False, 1, scene_frames(scene), None)
    ]
    if sum(len(frames) for *_, frames, _ in clips) > MAX_FRAMES:
        raise CharacterGANError(f"The clips of {character.name} have more than {MAX_FRAMES} frames in all")
    sampled = []
    for name, loop, step, frames, action in clips:
        with action_alone(character, required_armature(character), action) if action else nullcontext():
            poses = sample_poses(character, scene, frames)
        markers = action.pose_markers if action else scene.timeline_markers
        marked = ((m.name, _stretched(m.frame, scene) if action else m.frame) for m in markers)
        events = (Event(name, frame - frames.start) for name, frame in marked if frame in frames)
        in_order = tuple(sorted(events, key=lambda event: event.frame))
        sampled.append(SampledClip(name, loop, step, frames, action is None, poses, in_order))
    return sampled


def _frames_of(clip: Clip, scene: Scene) -> range:
    first, last = (_stretched(frame, scene) if clip.action else frame for frame in (clip.start, clip.end))
    return frame_range(first, last, f"The clip {clip.name}")


def _stretched(frame: int, scene: Scene) -> int:
    """The scene frame at which Time Stretching plays this frame of an action."""
    return round(frame / frame_length(scene))


def armature_of(character: Character) -> Object | None:
    return next((k.target for k in character.settings.keypoints if k.target and follows_bone(k)), None)


def required_armature(character: Character) -> Object:
    if armature := armature_of(character):
        return armature
    raise CharacterGANError(f"{character.name} has no armature, and this needs one. Press Add Armature")


def add_clip(character: Character, name: str, frames: range, loop: bool = False) -> None:
    clips = character.settings.clips
    unique = next(free for free in numbered(name) if free not in clips)
    clip = clips.add()
    clip.name, clip.start, clip.end, clip.loop = unique, frames[0], frames[-1], loop
    character.settings.clip_index = len(clips) - 1


def add_action_clips(character: Character) -> None:
    """A clip for every action that moves the armature's bones and has none yet."""
    clips, bones = character.settings.clips, required_armature(character).pose.bones
    paths = tuple(bone.path_from_id() for bone in bones)
    for clip in clips:
        if may_be_cut_short(clip):
            clip.end = ends_of(clip.action)[1]
        follow_action(clip)
    for action in bpy.data.actions:
        if _moves(action, paths) and all(clip.action != action for clip in clips):
            first, last = ends_of(action)
            add_clip(character, action.name, range(first, last + 1), action.use_cyclic)
            clips[-1].action = action


def _moves(action: Action, bone_paths: tuple[str, ...]) -> bool:
    return any(curve.data_path.startswith(bone_paths) for curve in curves_of(action))
