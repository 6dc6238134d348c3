"""Putting the chosen motion on a character's timeline, as ordinary keyframes."""

import bpy
import numpy as np
from bpy.types import Context, Scene

from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError
from charactergan.motion.capture import Motion, MotionSettings
from charactergan.motion.retarget import retarget
from charactergan.motion.tracks import follow_tracks
from charactergan.motion.transfer.rigged import TransferSettings
from server_bridge import calls

from .. import engine
from ..animate.operators import report_new_clip
from ..preview import watch
from ..rig.new_clips import key_new_clip
from ..rig.reading import read_pose
from ..scene.characters import Character, active_character, find_character
from ..scene.paths import absolute
from ..scene.properties import Clip
from ..ui.tasks import ReportingOperator, Steps, TaskOperator
from .meshes import recording_of
from .options import joint_table, options_of, source_joints
from .sources import armature_motion, performed_frames, scene_rate, track_paths

Found = tuple[str, Motion]  # with its name


def keyframe_motion(context: Context, character: Character, found: Found | None) -> Clip:
    """One pose a frame, as a new clip. A mesh's motion has been `found` beforehand, by the worker."""
    scene, options = context.scene, options_of(character)
    tracked = options.source == "TRACKS"
    name, poses = _tracked(context, character) if tracked else _retargeted(scene, character, found)
    start = scene.frame_current if options.replace else None
    return key_new_clip(character, scene, name, poses, options.loop and not tracked, start)


def _retargeted(scene: Scene, character: Character, found: Found | None) -> tuple[str, list[Pose]]:
    options, info = options_of(character), character.info
    name, motion = found or (absolute(options.filepath).stem, source_joints(character, scene))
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


class KeyframeMotion(TaskOperator):
    """Keyframe the motion on the character's empties or bones, as a new clip"""

    bl_idname = "charactergan.keyframe_motion"
    bl_label = "Keyframe Motion"

    def steps(self, context: Context) -> Steps:
        character, found = active_character(context), None
        uid, options = character.uid, options_of(character)
        if options.source == "MESH" and options.mesh:
            name, _, recording = recording_of(options.mesh, context.scene)
            call = calls.MeshMotion(recording, scene_rate(context.scene), TransferSettings(z_up=True))
            motion, warnings = yield from engine.run("Finding the joints", call)
            found = name, motion
            for warning in warnings:
                self.report({"WARNING"}, warning)
        report_new_clip(self, bpy.context.scene, keyframe_motion(bpy.context, find_character(uid), found))
        watch.refresh(bpy.context)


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
