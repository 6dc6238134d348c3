"""Poses at other frames than the current one, read without disturbing the animator's scene."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import Action, Depsgraph, Object, Scene
from mathutils import Matrix

from charactergan.core.limits import MAX_FRAMES
from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError
from charactergan.sheets.hitbox import HIT

from ..scene.characters import Character
from ..scene.handlers import unwatched
from ..scene.properties import BARE_STATE
from .keyframes import assign_action, curves_of, curves_on
from .looks import LOOK_PROPERTIES, SWITCH_PROPERTIES
from .reading import PoseReader


def frame_range(first: int, last: int, name: str) -> range:
    if not 0 <= last - first < MAX_FRAMES:
        raise CharacterGANError(
            f"{name} goes from frame {first} to {last}; it can have 1 to {MAX_FRAMES} frames"
        )
    return range(first, last + 1)


def scene_frames(scene: Scene) -> range:
    return frame_range(scene.frame_start, scene.frame_end, "The scene")


def sample_poses(character: Character, scene: Scene, frames: Iterable[float]) -> list[Pose]:
    with sampling(character, scene, frames) as poses:
        return list(poses)


@contextmanager
def sampling(character: Character, scene: Scene, frames: Iterable[float]) -> Iterator[Iterator[Pose]]:
    reader = PoseReader(character)
    with stepping(character, scene, frames) as depsgraphs:
        yield map(reader.read, depsgraphs)


@contextmanager
def stepping(character: Character, scene: Scene, frames: Iterable[float]) -> Iterator[Iterator[Depsgraph]]:
    """The rig as it is at each frame."""

    def depsgraphs() -> Iterator[Depsgraph]:
        for frame in frames:
            whole, part = divmod(round(frame, 4), 1)
            scratch.frame_set(int(whole), subframe=part)
            yield scratch.view_layers[0].depsgraph

    with scratch_scene(scene, character.plane) as scratch:
        if character.settings.armature:  # in files of release 0.1, the plane depends on its bones alone
            scratch.collection.objects.link(character.settings.armature)
        _refuse_simulated(character, scene, scratch)
        yield depsgraphs()


def _refuse_simulated(character: Character, scene: Scene, scratch: Scene) -> None:
    """A rigid body stands still in the scratch scene. That does no harm if it carries the whole character."""
    world = scene.rigidbody_world
    if not (world and world.enabled and world.collection):
        return
    carriers, carrier = set(), character.plane
    while carrier:
        carriers |= {carrier, *(getattr(rule, "target", None) for rule in carrier.constraints)}
        carrier = carrier.parent
    scratch.view_layers[0].update()
    for part in set(world.collection.all_objects) - carriers:
        body, needed = part.rigid_body, part.evaluated_get(scratch.view_layers[0].depsgraph).is_evaluated
        if needed and body and body.type == "ACTIVE" and not body.kinematic:
            raise CharacterGANError(
                f"The pose of {character.name} follows {part.name}, a simulated rigid body. Select that, and "
                "use Object > Rigid Body > Bake to Keyframes"
            )


@contextmanager
def scratch_scene(scene: Scene, subject: Object) -> Iterator[Scene]:
    """Changing the real scene's frame would discard unkeyed edits, so time passes in a scratch scene.

    It holds only `subject`, so nothing is evaluated that this does not depend on.
    """
    disabled = subject.hide_viewport
    with unwatched():
        scratch = bpy.data.scenes.new("CharacterGAN scratch")
        try:
            for timing in ("fps", "fps_base", "frame_map_old", "frame_map_new"):
                setattr(scratch.render, timing, getattr(scene.render, timing))
            scratch.collection.objects.link(subject)
            if disabled:
                subject.hide_viewport = False
            yield scratch
        finally:
            bpy.data.scenes.remove(scratch)
            if disabled:
                subject.hide_viewport = True


@contextmanager
def action_alone(character: Character, armature: Object, action: Action) -> Iterator[None]:
    """Only `action` moves the armature; bones and states that it does not key are at rest."""
    animation = armature.animation_data or armature.animation_data_create()
    if animation.use_tweak_mode:
        raise CharacterGANError(f"{armature.name} is in the NLA editor's tweak mode. Leave that first")
    owner = armature.charactergan
    transforms = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")
    moved = (armature, *armature.pose.bones)
    kept = [(part, name, tuple(getattr(part, name))) for part in moved for name in transforms]
    unkeyed = [(look, name) for look in owner.looks for name in LOOK_PROPERTIES]
    unkeyed += [(look, name) for look in owner.switches for name in SWITCH_PROPERTIES]
    unkeyed += [(hitbox, "on") for hitbox in owner.hitboxes]
    unkeyed += [(rule, "influence") for bone in armature.pose.bones for rule in bone.constraints]
    kept += [(part, name, getattr(part, name)) for part, name in [*unkeyed, (owner, "mirrored")]]
    kept.append((owner, "squash", tuple(owner.squash)))
    before, use_nla = (animation.action, getattr(animation, "action_slot", None)), animation.use_nla
    with unwatched():
        try:
            animation.use_nla = False
            for bone in armature.pose.bones:
                bone.matrix_basis = Matrix()
            _reset_keyed_looks(character, armature)
            assign_action(armature, action)
            yield
        finally:
            animation.use_nla = use_nla
            assign_action(armature, *before)
            bpy.context.view_layer.update()  # the action overwrites the unkeyed edits now, not later
            for part, name, value in kept:
                setattr(part, name, value)


def _reset_keyed_looks(character: Character, armature: Object) -> None:
    """Or the smear under the playhead would fill every clip that does not key it. Unkeyed choices stay."""
    actions = [clip.action for clip in character.settings.clips if clip.action]
    keyed = {
        curve.data_path for curves in (curves_on(armature), *map(curves_of, actions)) for curve in curves
    }
    owner, skeleton = armature.charactergan, character.info.skeleton
    layers = dict(zip(skeleton.keypoints, map(str, skeleton.layers), strict=True))
    defaults: list[tuple[Any, dict[str, object]]] = [(owner, {"mirrored": False, "squash": (1, 1)})]
    defaults += [(look, {"state": BARE_STATE, "layer": BARE_STATE, "turn": 0}) for look in owner.switches]
    defaults += [
        (look, {"state": BARE_STATE, "layer": layers.get(look.name, look.layer), "hidden": False})
        for look in owner.looks
    ]
    defaults += [(hitbox, {"on": hitbox.group != HIT}) for hitbox in owner.hitboxes]
    for holder, values in defaults:
        for name, value in values.items():
            if holder.path_from_id(name) in keyed:
                setattr(holder, name, value)
