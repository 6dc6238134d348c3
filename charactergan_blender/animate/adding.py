"""Bringing a character into the scene, and poses from a file onto its timeline."""

from dataclasses import replace
from pathlib import Path

import bpy
from bpy.types import Context, Scene

from charactergan.character.poses_file import read_timed_poses
from charactergan.motion.between import played
from charactergan.training.settings import finished_name

from ..rig.clips import mark_events
from ..rig.empties import attach_empties
from ..rig.new_clips import key_new_clip
from ..rig.posing import apply_pose
from ..scene import surface
from ..scene.characters import Character, all_characters, model_info
from ..scene.properties import FORMAT_VERSION, Clip
from ..scene.render_setup import PENCIL_TYPES, set_up_scene, show_in_viewports
from ..scene.selection import select_only

LAYER_GAP = 0.05  # each new character stands this much nearer to the camera, so that no two planes fight


def add_character(context: Context, model: Path, set_up: bool) -> Character:
    canvas, others = model_info(model).canvas, all_characters(context.scene)
    name = Path(finished_name(model.name)).stem
    if (namesake := bpy.data.objects.get(name)) and namesake.type in PENCIL_TYPES:
        name = f"{name} Character"  # rather than "Hero.001", which frames and clips would be named after
    plane = bpy.data.objects.new(name, surface.new_mesh(name))
    plane.location.y = -LAYER_GAP * len(others)
    collection = bpy.data.collections.new(plane.name)
    context.scene.collection.children.link(collection)
    collection.objects.link(plane)

    character, settings = Character(plane), plane.charactergan
    settings.version, settings.origin = FORMAT_VERSION, (canvas.left + canvas.width / 2, canvas.bottom)
    settings.preview = surface.new_preview(plane.name)
    character.use_model(model)
    attach_empties(character)
    surface.show(plane, settings.preview, canvas)
    select_only(context, plane)
    apply_pose(character, character.info.rest)
    if set_up:
        show_in_viewports(context, through_camera=not others)
        if not others:
            set_up_scene(context, character)
    return character


def keyframe_file(character: Character, scene: Scene, path: Path, start: int | None, loop: bool) -> Clip:
    """One pose a frame, as a new clip named after the file."""
    keys, timing = read_timed_poses(path, character.info.skeleton)
    loop = loop or timing.loop
    poses = list(keys.values())
    if timing.between:
        poses, timing = played(character.info.skeleton, poses, replace(timing, loop=loop))
    clip = key_new_clip(character, scene, path.stem, poses, loop, start, switches=True)
    mark_events(character, scene, clip, timing.events)
    return clip
