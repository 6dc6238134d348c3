"""A character's clips, as the poses and events of their frames."""

import uuid
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

import bpy
from bpy.types import Action, Object, Scene, TimelineMarker

from charactergan.core.limits import MAX_FRAMES
from charactergan.core.names import numbered
from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError
from charactergan.sheets.clip import Event
from charactergan.sheets.hitbox import Hitbox

from ..scene.action_range import ends_of, follow_action, may_be_cut_short
from ..scene.characters import Character
from ..scene.properties import Clip
from .controls import follows_bone
from .hitboxes import sample_hitboxes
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
    hitboxes: tuple[Hitbox, ...]


def sample_clips(character: Character, scene: Scene, chosen: bool = False) -> list[SampledClip]:
    """With no clips, the scene's range is one that does not loop. `chosen` takes only those to export."""
    if not character.settings.clips:
        frames = scene_frames(scene)
        poses, events = sample_poses(character, scene, frames), _events(character, scene, None, frames)
        hitboxes = sample_hitboxes(character, scene, frames)
        return [SampledClip(character.name, False, 1, frames, True, poses, events, hitboxes)]
    clips = [clip for clip in character.settings.clips if clip.export or not chosen]
    if not clips:
        raise CharacterGANError(f"No clip of {character.name} is ticked for export. Tick one under Clips")
    if sum(len(frames_of(clip, scene)) for clip in clips) > MAX_FRAMES:
        raise CharacterGANError(f"The clips of {character.name} have more than {MAX_FRAMES} frames in all")
    return [sample_clip(character, scene, clip) for clip in clips]


def sample_clip(character: Character, scene: Scene, clip: Clip) -> SampledClip:
    frames = frames_of(clip, scene)
    with playing_clip(character, clip.action):
        poses, hitboxes = sample_poses(character, scene, frames), sample_hitboxes(character, scene, frames)
    events = _events(character, scene, clip.action, frames)
    return SampledClip(clip.name, clip.loop, clip.step, frames, clip.action is None, poses, events, hitboxes)


def frames_of(clip: Clip, scene: Scene) -> range:
    follow_action(clip)
    first, last = (_stretched(frame, scene) if clip.action else frame for frame in (clip.start, clip.end))
    return frame_range(first, last, f"The clip {clip.name}")


def playing_clip(character: Character, action: Action | None) -> AbstractContextManager[None]:
    """In the block, poses are read from and keyed into a clip's action, or the timeline if it has none."""
    return action_alone(character, required_armature(character), action) if action else nullcontext()


def markers_in(
    character: Character, scene: Scene, action: Action | None, frames: range
) -> list[TimelineMarker]:
    """The timeline is shared, so those that we made for another character are left out."""
    if action:
        return [marker for marker in action.pose_markers if _stretched(marker.frame, scene) in frames]
    tags = ("", character.settings.marker_tag)
    return [m for m in scene.timeline_markers if m.frame in frames and m.charactergan_tag in tags]


def mark_events(character: Character, scene: Scene, clip: Clip, events: Iterable[tuple[int, str]]) -> None:
    """By frame from 0, in place of those that we made there before. The animator's own markers stay."""
    settings = character.settings
    markers = clip.action.pose_markers if clip.action else scene.timeline_markers
    settings.marker_tag = settings.marker_tag or uuid.uuid4().hex
    for marker in markers_in(character, scene, clip.action, frames_of(clip, scene)):
        if marker.charactergan_tag:
            markers.remove(marker)
    for frame, name in events:
        marker = markers.new(name)
        marker.frame, marker.select, marker.charactergan_tag = clip.start + frame, False, settings.marker_tag


def _events(character: Character, scene: Scene, action: Action | None, frames: range) -> tuple[Event, ...]:
    markers = sorted(markers_in(character, scene, action, frames), key=lambda marker: marker.frame)
    marked = ((m.name, _stretched(m.frame, scene) if action else m.frame) for m in markers)
    return tuple(Event(name, frame - frames.start) for name, frame in marked)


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
