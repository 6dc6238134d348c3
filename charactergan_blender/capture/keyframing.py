"""Putting the chosen motion on a character's timeline, as ordinary keyframes."""

import math

import numpy as np
from bpy.types import Context, Scene

from charactergan.character.pose import Pose
from charactergan.errors import CharacterGANError
from charactergan.motion.capture import MotionSettings
from charactergan.motion.retarget import retarget
from charactergan.motion.tracks import follow_tracks

from ..baking.clips import add_clip
from ..characters import Character, active_character
from ..operators import CharacterOperator
from ..paths import absolute
from ..rig.keyframes import keyed_frames
from ..rig.posing import apply_pose
from ..rig.reading import read_pose
from ..tasks import ReportingOperator
from .options import joint_table, options_of, source_joints
from .sources import armature_motion, performed_frames, scene_rate, track_paths


def keyframe_motion(context: Context, character: Character) -> range:
    """One pose a frame, as a new clip."""
    scene, options = context.scene, options_of(character)
    tracked = options.source == "TRACKS"
    name, poses = _tracked(context, character) if tracked else _retargeted(scene, character)
    start = scene.frame_current
    if not options.replace:
        start = max([start, *(math.floor(frame) + 1 for frame in keyed_frames(character))])
    frames = range(start, start + len(poses))
    for frame, pose in zip(frames, poses, strict=True):
        apply_pose(character, pose, key_at=frame)
    add_clip(character, name, frames, options.loop and not tracked)
    scene.frame_end = max(scene.frame_end, frames[-1])
    return frames


def _retargeted(scene: Scene, character: Character) -> tuple[str, list[Pose]]:
    options, info, motion = options_of(character), character.info, source_joints(character, scene)
    name = absolute(options.filepath).stem
    if options.source == "ARMATURE":
        armature, animation = options.armature, options.armature.animation_data
        name = animation.action.name if animation and animation.action else armature.name
        motion = armature_motion(armature, scene, performed_frames(armature, scene))
        if not np.ptp(motion.positions, axis=0).any():
            raise CharacterGANError(f"{armature.name} does not move. Give it an action first")
    facing, up = (None if way == "AUTO" else way.lower() for way in (options.facing, options.up))
    settings = MotionSettings(scene_rate(scene), options.root_motion, options.loop, facing, up)
    table = joint_table(character, motion)
    return name, retarget(motion, table, info.skeleton, info.rest, info.poses.values(), settings)


def _tracked(context: Context, character: Character) -> tuple[str, list[Pose]]:
    options, info = options_of(character), character.info
    table = joint_table(character, source_joints(character, context.scene))
    names = {index: table[label] for index, label in enumerate(info.skeleton.keypoints) if table[label]}
    if not names:
        raise CharacterGANError(
            f"No track of {options.clip.name} is named after a keypoint. Choose tracks in the table"
        )
    paths = track_paths(options.clip, names.values())
    tracks = {index: paths[name] for index, name in names.items()}
    start, scale = (
        read_pose(character, context.evaluated_depsgraph_get()),
        info.canvas.height / options.clip.size[1],
    )
    poses = follow_tracks(tracks, info.skeleton, start, scale, options.root_motion)
    return absolute(options.clip.filepath).stem, poses


class KeyframeMotion(CharacterOperator):
    """Keyframe the motion on the character's empties or bones, as a new clip"""

    bl_idname = "charactergan.keyframe_motion"
    bl_label = "Keyframe Motion"

    def act(self, context: Context) -> None:
        frames = keyframe_motion(context, active_character(context))
        self.report({"INFO"}, f"Keyframed frames {frames[0]} to {frames[-1]}")


class MatchJoints(ReportingOperator):
    """Fill the table by the joints' names again. Corrections are dropped"""

    bl_idname = "charactergan.match_joints"
    bl_label = "Match Joints"

    def act(self, context: Context) -> None:
        character = active_character(context)
        motion = source_joints(character, context.scene)
        options_of(character).table.clear()
        joint_table(character, motion)


CLASSES = (KeyframeMotion, MatchJoints)
