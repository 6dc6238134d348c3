"""The pose that a character's empties and bones are in."""

import math
from collections.abc import Iterator

import numpy as np
from bpy.types import Depsgraph, Object
from mathutils import Vector

from charactergan.core.limits import MAX_COORDINATE
from charactergan.core.pose import Pose
from charactergan.core.switches import Choice, in_order
from charactergan.errors import CharacterGANError

from ..scene.characters import Character
from ..scene.properties import BARE_STATE, CharacterSettings, Keypoint
from ..scene.space import in_plane_space, to_pixels


class LooseKeypoints(CharacterGANError):
    """Restore Keypoints mends this."""


class PoseReader:
    """Checks the rig once, and then reads it at any number of frames."""

    def __init__(self, character: Character) -> None:
        self._character = character
        self._skeleton = character.info.skeleton
        keypoints, looks = character.settings.keypoints, character.looks_owner.charactergan.looks
        labels = self._skeleton.keypoints
        if loose := [
            label for label in labels if label not in looks or not is_attached(keypoints.get(label))
        ]:
            raise LooseKeypoints(
                f"{character.name} has no object or bone for {', '.join(loose)}. Press Restore Keypoints, "
                "or choose one under Keypoints"
            )
        self._keypoints = [keypoints[label] for label in labels]

    def read(self, depsgraph: Depsgraph) -> Pose:
        """Constraints, drivers, parents and IK all count."""
        plane = self._character.plane.evaluated_get(depsgraph)
        owner = self._character.looks_owner.evaluated_get(depsgraph).charactergan
        looks = [owner.looks[label] for label in self._skeleton.keypoints]
        points = to_pixels(plane, [_place(keypoint, plane, depsgraph) for keypoint in self._keypoints])
        for index in np.flatnonzero(~(np.abs(points) <= MAX_COORDINATE).all(axis=1)):
            raise CharacterGANError(
                f"{looks[index].name} is more than {MAX_COORDINATE} pixels from the plane of {plane.name}"
            )
        points[[look.hidden for look in looks]] = np.nan
        states = tuple("" if (state := look.state) == BARE_STATE else state for look in looks)
        for look, state, drawn in zip(looks, states, self._skeleton.states, strict=True):
            if state not in drawn:
                raise CharacterGANError(
                    f'The model of {plane.name} has no state "{look.state}" for {look.name}'
                )
        layers = tuple(int(look.layer or 0) for look in looks)
        return Pose(points, states, layers, owner.mirrored, in_order(self._choices(owner)))

    def _choices(self, owner: CharacterSettings) -> Iterator[Choice]:
        for switch in self._skeleton.switches:
            look = owner.switches.get(switch.name)
            if look is None or (state := look.state) not in switch.states:  # the default, or a removed one
                continue
            if switch.kind == "prop":
                layer = int(look.layer) if look.layer.isdigit() else None
                yield Choice(switch.name, state, layer, round(math.degrees(look.turn), 2) + 0.0)
            else:
                yield Choice(switch.name, state)


def read_pose(character: Character, depsgraph: Depsgraph) -> Pose:
    return PoseReader(character).read(depsgraph)


def is_attached(keypoint: Keypoint | None) -> bool:
    # Deleting an object that we point to only takes it out of the scene.
    if keypoint is None or keypoint.target is None or not keypoint.target.users_collection:
        return False
    return not follows_bone(keypoint) or keypoint.bone in keypoint.target.data.bones


def follows_bone(keypoint: Keypoint) -> bool:
    return keypoint.target.type == "ARMATURE" and bool(keypoint.bone)


def _place(keypoint: Keypoint, plane: Object, depsgraph: Depsgraph) -> Vector:
    target = keypoint.target.evaluated_get(depsgraph)
    matrix = in_plane_space(target, plane)
    if not follows_bone(keypoint):
        return matrix.to_translation()
    bone = target.pose.bones[keypoint.bone]
    return matrix @ (bone.head if keypoint.end == "HEAD" else bone.tail)
