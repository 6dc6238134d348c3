"""The pose that a character's empties and bones are in."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from bpy.types import Depsgraph, Object, PoseBone
from mathutils import Matrix, Vector

from charactergan.core.limits import MAX_COORDINATE, MAX_SCALE, MAX_TURN, MIN_SCALE
from charactergan.core.pose import EndTransform, Pose
from charactergan.core.switches import Choice, in_order
from charactergan.errors import CharacterGANError

from ..scene.characters import Character
from ..scene.properties import BARE_STATE, CharacterSettings
from ..scene.space import in_plane_space, to_pixels
from .controls import Control, Role, bone_with, follows_bone, is_attached, root_of, turnable_ends
from .keyframes import animated_paths
from .renaming import follow_renamed_bones

IK_NOISE = 0.1  # degrees


class LooseKeypoints(CharacterGANError):
    """Restore Keypoints mends this."""


class PoseReader:
    """Checks the rig once, and then reads it at any number of frames."""

    def __init__(self, character: Character) -> None:
        self._character = character
        self._skeleton = character.info.skeleton
        follow_renamed_bones(character)
        keypoints, looks = character.settings.keypoints, character.looks_owner.charactergan.looks
        labels = self._skeleton.keypoints
        present = {each for scene in character.plane.users_scene for each in scene.objects}
        if loose := [
            label for label in labels if label not in looks or not is_attached(keypoints.get(label), present)
        ]:
            raise LooseKeypoints(
                f"{character.name} has no object or bone for {', '.join(loose)}. Press Restore Keypoints, "
                "or choose one under Keypoints"
            )
        self._followed = [
            (k.target, k.bone if follows_bone(k) else "", k.end.lower()) for k in map(keypoints.get, labels)
        ]
        self._ends, self._root = turnable_ends(character), root_of(character)
        animated = animated_paths(character.looks_owner)
        self._keyed_layers = [
            k for k, label in enumerate(labels) if looks[label].path_from_id("layer") in animated
        ]

    def read(self, depsgraph: Depsgraph) -> Pose:
        """Constraints, drivers, parents and IK all count."""
        pose, skeleton = self.read_body(depsgraph), self._skeleton
        owner = self._character.looks_owner.evaluated_get(depsgraph).charactergan
        looks = [owner.looks[label] for label in skeleton.keypoints]
        pose.points[[look.hidden for look in looks]] = np.nan
        states = tuple("" if (state := look.state) == BARE_STATE else state for look in looks)
        for look, state, drawn in zip(looks, states, skeleton.states, strict=True):
            if state not in drawn:
                raise CharacterGANError(
                    f'The model of {self._character.name} has no state "{look.state}" for {look.name}'
                )
        chosen = [look.layer for look in looks]
        layers = (int(c) if c.isdigit() else usual for c, usual in zip(chosen, skeleton.layers, strict=True))
        pinned = (
            k for k in self._keyed_layers if chosen[k] == str(skeleton.layers[k]) and not looks[k].hidden
        )
        return replace(
            pose,
            states=states,
            layers=tuple(layers),
            switches=in_order(self._choices(owner)),
            pinned=tuple(pinned),
        )

    def read_body(self, depsgraph: Depsgraph) -> Pose:
        """Without states, layers and switches, and with no keypoint hidden."""
        character = self._character
        plane = character.plane.evaluated_get(depsgraph)
        owner = character.looks_owner.evaluated_get(depsgraph).charactergan
        spaces: dict[Object, Matrix] = {}
        squash, mirrored = tuple(owner.squash), owner.mirrored
        if self._root:
            root = evaluated(self._root, depsgraph)
            scaling = root.matrix if isinstance(root, PoseBone) else in_plane_space(root, plane, spaces)
            squash, mirrored = (scaling[0].xyz.length, scaling[2].xyz.length), mirrored != scaling.is_negative
            if isinstance(root, PoseBone):
                spaces[root.id_data] = in_plane_space(root.id_data, plane) @ squash_of(root.id_data)
        places = []
        for target, bone, end in self._followed:
            space = in_plane_space(seen := target.evaluated_get(depsgraph), plane, spaces)
            places.append((space @ getattr(seen.pose.bones[bone], end) if bone else space.translation)[:])
        points = to_pixels(plane, places)
        for index in np.flatnonzero(~(np.abs(points) <= MAX_COORDINATE).all(axis=1)):
            raise CharacterGANError(
                f"{self._skeleton.keypoints[index]} is more than {MAX_COORDINATE} pixels "
                f"from the plane of {plane.name}"
            )
        ends = (_end(k, evaluated(control, depsgraph), owner.mirrored) for k, control in self._ends.items())
        return replace(
            Pose.of(self._skeleton, points),
            mirrored=mirrored,
            ends=tuple(end for end in ends if end.turn or end.scale != (1, 1)),
            squash=factors(*squash),
        )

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


def evaluated(control: Control, depsgraph: Depsgraph) -> Control:
    seen = control.id_data.evaluated_get(depsgraph)
    return seen.pose.bones[control.name] if isinstance(control, PoseBone) else seen


def squash_of(armature: Object) -> Matrix:
    """From where an evaluated armature's bones are to where they are seen."""
    base = bone_with(Role.BASE, armature)
    return base.parent.matrix @ base.matrix.inverted_safe() if base else Matrix()


def factors(first: float, second: float) -> tuple[float, float]:
    """Within the limits, and rounded so that a scale of 1 reads as exactly that."""
    first, second = (round(min(MAX_SCALE, max(MIN_SCALE, factor)), 4) for factor in (first, second))
    return first, second


def _end(keypoint: int, control: Control, mirrored: bool) -> EndTransform:
    if isinstance(control, PoseBone):
        above, matrix, rest = control.parent.matrix, control.matrix, control.bone
        along, across, keyed = matrix.col[1].xyz, matrix.col[0].xyz, -control.rotation_euler.z
        turn = _clockwise(above.col[1], along) * (-1 if above.is_negative else 1)
        turn -= _clockwise(rest.parent.matrix_local.col[1], rest.matrix_local.col[1])
    else:
        matrix = control.matrix_basis
        if control.constraints:
            matrix = control.matrix_parent_inverse.inverted_safe() @ control.matrix_local
        along, across, keyed = matrix.col[2].xyz, matrix.col[0].xyz, control.rotation_euler.y
        turn = math.atan2(along.x, along.z)
    turn = math.degrees(
        keyed + math.remainder(turn - keyed, math.tau)
    )  # with the whole turns that it has made
    if abs(turn) < IK_NOISE and any(rule.influence for rule in control.constraints):
        turn = 0
    turn = round(min(MAX_TURN, max(-MAX_TURN, -turn if mirrored else turn)), 2) + 0.0
    return EndTransform(keypoint, turn, factors(along.length, across.length))


def _clockwise(first: Vector, second: Vector) -> float:
    return cmath.phase(complex(first.x, first.z) * complex(second.x, -second.z))
