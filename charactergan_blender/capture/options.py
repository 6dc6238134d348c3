"""The source of a motion, and the table of which joint drives which keypoint. A .blend stores both."""

import contextlib

import bpy
import numpy as np
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context, MovieClip, Object, PropertyGroup, Scene

from charactergan.errors import CharacterGANError
from charactergan.motion.bvh import read_bvh
from charactergan.motion.capture import Motion
from charactergan.motion.matching import Table, match_joints
from charactergan.motion.transfer.anatomy import JOINT_PARENTS, JOINTS

from ..scene.characters import Character
from ..scene.paths import PATH_OPTIONS, absolute
from ..scene.properties import Named
from ..ui.tasks import USERS_ERRORS
from .meshes import can_hold_meshes
from .sources import armature_motion


def source_chosen(options: "CaptureOptions", context: Context) -> None:
    character = Character(options.id_data)
    with contextlib.suppress(*USERS_ERRORS):  # Keyframe Motion has the same trouble, and says so
        joint_table(character, source_joints(character, context.scene))


class Match(PropertyGroup):
    """For the keypoint of this name."""

    joint: StringProperty(name="Joint", description="What drives it. With none, it follows its neighbours")
    matched: StringProperty()  # by name; a joint that differs from this is a correction


class CaptureOptions(PropertyGroup):
    source: EnumProperty(
        name="Source",
        items=[
            ("FILE", "BVH", "A motion capture file"),
            ("ARMATURE", "Rig", "Any animated armature"),
            ("TRACKS", "Video", "The tracks of a movie clip"),
            ("MESH", "Mesh", "Any animated 3D character, with or without an armature"),
        ],
        options=set(),
        update=source_chosen,
    )
    filepath: StringProperty(
        name="BVH File",
        subtype="FILE_PATH",
        options=PATH_OPTIONS - {"SKIP_SAVE", "HIDDEN"},
        update=source_chosen,
    )
    armature: PointerProperty(
        name="Armature", type=Object, poll=lambda _, found: found.type == "ARMATURE", update=source_chosen
    )
    clip: PointerProperty(name="Movie Clip", type=MovieClip, update=source_chosen)
    mesh: PointerProperty(name="Mesh", type=Object, poll=can_hold_meshes, update=source_chosen)
    joints: CollectionProperty(type=Named)  # the source's, as names
    table: CollectionProperty(type=Match)
    table_index: IntProperty(name="Keypoint", options=set())
    root_motion: BoolProperty(
        name="Root Motion",
        description="Travel across the picture, instead of staying in place",
        options=set(),
    )
    loop: BoolProperty(name="Loop", description="Cut one seamless cycle", options=set())
    replace: BoolProperty(
        name="Replace Keyframes",
        description="Start at the current frame even if keyframes are there, instead of after the last one",
        options=set(),
    )
    facing: EnumProperty(
        name="Drawn Facing",
        description="Which way the character faces in its drawings",
        items=[(way.upper(), way.title(), "") for way in ("auto", "right", "left", "front")],
        options=set(),
    )
    up: EnumProperty(
        name="Up",
        description="The motion's up axis. Auto is from the feet to the body: wrong when lying down",
        items=[(axis.upper(), axis.title(), "") for axis in ("auto", "x", "y", "z", "-x", "-y", "-z")],
        options=set(),
    )


def options_of(character: Character) -> CaptureOptions:
    return character.plane.charactergan_capture


def source_joints(character: Character, scene: Scene) -> Motion:
    """Of all but a file, only the joints' names and parents: their motion takes longer to read."""
    options = options_of(character)
    if options.source == "FILE" and options.filepath:
        return read_bvh(absolute(options.filepath))
    if options.source == "ARMATURE" and options.armature and options.armature.type == "ARMATURE":
        if any(keypoint.target == options.armature for keypoint in character.settings.keypoints):
            raise CharacterGANError(f"{options.armature.name} is the character's own rig. Choose another")
        return armature_motion(options.armature, scene, [scene.frame_current])
    if options.source == "TRACKS" and options.clip:
        names = tuple(options.clip.tracking.objects.active.tracks.keys())
        return Motion(names, (None,) * len(names), np.zeros((1, len(names), 3)), 1)
    if options.source == "MESH" and options.mesh:
        return Motion(JOINTS, JOINT_PARENTS, np.zeros((1, len(JOINTS), 3)), 1)
    raise CharacterGANError(
        "Choose a BVH file, an armature, a movie clip or a mesh under Motion Capture first"
    )


def joint_table(character: Character, motion: Motion) -> Table:
    """Matched by name. The animator's corrections are kept for as long as the source has their joints."""
    options, skeleton = options_of(character), character.info.skeleton
    table = match_joints(skeleton, motion)
    if options.source == "TRACKS":  # a track that is named after a keypoint is meant for that one alone
        named = set(table) & set(motion.joints)
        table = {k: k if k in named else "" if joint in named else joint for k, joint in table.items()}
    same_source = set(options.joints.keys()) == set(motion.joints)
    corrections = {
        row.name: row.joint
        for row in options.table
        if row.joint != row.matched and (same_source or row.joint in motion.joints)
    }
    options.joints.clear()
    for joint in motion.joints:
        options.joints.add().name = joint
    options.table.clear()
    for keypoint, joint in table.items():
        row = options.table.add()
        row.name, row.matched, row.joint = keypoint, joint, corrections.get(keypoint, joint)
    return {row.name: row.joint for row in options.table}


CLASSES = (Match, CaptureOptions)


def register() -> None:
    bpy.types.Object.charactergan_capture = PointerProperty(type=CaptureOptions)


def unregister() -> None:
    del bpy.types.Object.charactergan_capture
