"""Baking follow-through into every clip, and taking it out again."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import numpy as np
from bpy.types import Action, Operator, Scene
from mathutils import Vector

from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError
from charactergan.motion.follow_through import follow_through

from ..capture.sources import scene_rate
from ..rig.clips import required_armature, sample_clips
from ..rig.follow_channels import FollowChannel, channels_of, key_channel, remove_keys, targets_of
from ..rig.keyframes import curves_on
from ..rig.posing import unkeyed_edits_kept
from ..rig.sampling import action_alone, sample_poses, scratch_scene
from ..rig.timeline import frame_length
from ..scene.characters import Character
from ..scene.space import PIXELS_PER_UNIT
from .bones import add_bones, remove_bones
from .offsets import offsets
from .options import springs_of
from .stamps import is_out_of_date, stamp, was_edited

TOLERANCE = 0.5  # pixels
Moves = dict[int, tuple[Pose, Pose]]  # by frame: the pose as keyed, and with follow-through


def bake_follow_through(character: Character, scene: Scene) -> list[str]:
    """Returns the keypoints that something keeps from going where their spring puts them."""
    if not springs_of(character):
        raise CharacterGANError("Choose the keypoints that should trail first")
    sample_poses(character, scene, [])  # says what the rig lacks, while the earlier keys are still there
    remove_keys(character)
    stuck = np.zeros(len(character.info.skeleton.keypoints), bool)
    for action, moves in _moves_by_action(character, scene).items():
        with action_alone(character, required_armature(character), action) if action else nullcontext():
            _keyframe(character, scene, moves, action)
            for seen, (_, wanted) in zip(sample_poses(character, scene, moves), moves.values(), strict=True):
                stuck |= np.hypot(*(seen.points - wanted.points).T) > TOLERANCE
    stamp(character, scene)
    return [label for label, held in zip(character.info.skeleton.keypoints, stuck, strict=True) if held]


def bring_up_to_date(operator: Operator, character: Character, scene: Scene) -> None:
    """For an operator that is about to draw frames."""
    if not (springs_of(character) and is_out_of_date(character, scene)):
        return
    if was_edited(character):
        operator.report(
            {"WARNING"}, "Follow-through is out of date. Key Again would replace your edits of it"
        )
        return
    with unkeyed_edits_kept(character):
        bake_follow_through(character, scene)
    operator.report({"INFO"}, "Follow-through was out of date, and was keyed again")


def remove_follow_through(character: Character) -> None:
    remove_keys(character)
    for target in targets_of(character):
        if target.pose:
            remove_bones(target)


@contextmanager
def follow_through_lifted(character: Character, scene: Scene) -> Iterator[None]:
    """For a block that copies keyframes to other controls, which then get follow-through of their own."""
    if baked := bool(channels_of(character)):
        with unkeyed_edits_kept(character):
            remove_keys(character)
    try:
        yield
    finally:
        if baked and springs_of(character):
            with unkeyed_edits_kept(character):
                bake_follow_through(character, scene)


def _moves_by_action(character: Character, scene: Scene) -> dict[Action | None, Moves]:
    """None stands for the timeline. Where clips overlap, a loop wins, and then the shorter one."""
    skeleton, springs = character.info.skeleton, springs_of(character)
    actions = [clip.action for clip in character.settings.clips] or [None]
    playing = {target.animation_data.action for target in targets_of(character) if target.animation_data}
    clips = zip(sample_clips(character, scene), actions, strict=True)
    moves: dict[Action | None, Moves] = {}
    for clip, action in sorted(clips, key=lambda pair: (pair[0].loop, -len(pair[0].frames))):
        followed = follow_through(skeleton, clip.poses, springs, scene_rate(scene), clip.loop)
        shared = None in actions and action in playing  # one action can hold only one follow-through
        pairs = zip(clip.frames, zip(clip.poses, followed, strict=True), strict=True)
        moves.setdefault(None if shared else action, {}).update(pairs)
    return moves


def _keyframe(character: Character, scene: Scene, moves: Moves, action: Action | None) -> None:
    labels = character.info.skeleton.keypoints
    values: dict[FollowChannel, dict[int, Vector]] = {}
    with scratch_scene(scene, character.plane) as scratch:
        for frame, (keyed, wanted) in moves.items():
            scratch.frame_set(frame)
            moved = np.nan_to_num(wanted.points - keyed.points) / PIXELS_PER_UNIT
            shifts = {label: Vector((x, 0, -y)) for label, (x, y) in zip(labels, moved, strict=True)}
            for channel, value in offsets(character, scratch.view_layers[0].depsgraph, shifts).items():
                values.setdefault(channel, {})[frame] = value
    for target in {channel.target for channel in values if not channel.bone}:
        if any(target.delta_location) or any(c.data_path == "delta_location" for c in curves_on(target)):
            raise CharacterGANError(
                f"Follow-through goes on the delta location, and {target.name} uses its own. "
                "Clear it under the object's Delta Transform"
            )
    for armature in {channel.target for channel in values if channel.bone}:
        add_bones(
            armature, {channel.bone for channel in values if channel.bone and channel.target == armature}
        )

    # Nothing is added beside the clips. An action's range must not grow by saying so.
    first, last = np.divide(action.frame_range, frame_length(scene)) if action else (-np.inf, np.inf)
    beside = {near for frame in moves for near in (frame - 1, frame + 1) if first <= near <= last}
    rest = dict.fromkeys(beside | moves.keys(), Vector())
    for channel, added in values.items():
        key_channel(channel, rest | added, frame_length(scene))
