"""Making room for a new clip, so that every other one plays as it did."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import bpy
from bpy.types import Scene

from charactergan.core.pose import Pose

from ..scene.characters import Character
from ..scene.properties import Clip
from .clips import add_clip, armature_of, playing_clip
from .keying import key_poses
from .timeline import frame_length, free_frame


def clips_are_actions(character: Character) -> bool:
    """All of them are, or the timeline's keys would go into one that is."""
    actions, armature = [clip.action for clip in character.settings.clips], armature_of(character)
    active = armature and armature.animation_data and armature.animation_data.action
    return bool(armature and actions and (all(actions) or (active and active in actions)))


@contextmanager
def new_clip(
    character: Character,
    scene: Scene,
    name: str,
    length: int,
    loop: bool,
    start: int | None = None,
    switches: bool = False,
) -> Iterator[Clip]:
    """For a block that keys it. With no `start`, it is a new action or comes after all on the timeline."""
    clips, as_action = character.settings.clips, start is None and clips_are_actions(character)
    if start is None:
        start = 1 if as_action else free_frame(character, scene, switches)
    add_clip(character, name, range(start, start + length), loop)
    try:
        if as_action:
            clips[-1].action = bpy.data.actions.new(clips[-1].name)
        yield clips[-1]
    except BaseException:
        clips.remove(len(clips) - 1)
        raise


def key_new_clip(
    character: Character,
    scene: Scene,
    name: str,
    poses: Sequence[Pose],
    loop: bool,
    start: int | None = None,
    switches: bool = False,
) -> Clip:
    """One pose a frame."""
    with new_clip(character, scene, name, len(poses), loop, start, switches) as clip:
        frames = range(clip.start, clip.end + 1)
        stretch = frame_length(scene) if clip.action else 1  # an action's clip counts the action's own frames
        with playing_clip(character, clip.action):
            key_poses(character, scene, poses, [f / stretch for f in frames], name=name, switches=switches)
        clip.start, clip.end = frames[0], frames[-1]  # notes the ends of the action, now that it has keys
    return clip
