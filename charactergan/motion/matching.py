"""The table that says which joint of a motion drives which keypoint."""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

import numpy as np

from charactergan.character.table import read_pairs, write_tables
from charactergan.core.joint_names import LIMBS, Landmarks, landmarks_by_name, role_of, side_and_word
from charactergan.core.names import folded, spellings
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError
from charactergan.motion.capture import Motion
from charactergan.motion.joint_shapes import children_of, landmarks_by_shape

Table = dict[str, str]  # keypoint to joint; "" for one that only follows its neighbour


def match_joints(skeleton: Skeleton, motion: Motion) -> Table:
    """By the part of the body that a name stands for, or else by the same name."""
    by_role = landmarks_of(motion)
    by_name = {side_and_word(joint): joint for joint in reversed(motion.joints)}
    table = {}
    for keypoint, role in zip(skeleton.keypoints, keypoint_roles(skeleton), strict=True):
        side, word = side_and_word(keypoint)
        joint = by_role.get((side, role or ""))
        table[keypoint] = by_name.get((side, word), "") if joint is None else motion.joints[joint]
    return table


def landmarks_of(motion: Motion) -> Landmarks:
    """By the joints' names, and by the skeleton's shape for a limb that the names do not give in full."""
    found, children = landmarks_by_name(motion.joints), children_of(motion)
    if (head := found.get(("", "head"))) is not None and children[head]:
        # The head joint is at the base of the skull, and shows no nod. Its crown does; a jaw would also talk.
        neck, pose = motion.parents[head], motion.positions[0]
        upward = pose[head] - pose[head if neck is None else neck]
        found["", "head"] = children[head][np.argmax(pose[children[head]] @ upward)]
    by_shape = landmarks_by_shape(motion)
    for roles in LIMBS:
        if not all((side, role) in found for side in ("left", "right") for role in roles[:3]):
            found |= {key: joint for key, joint in by_shape.items() if key[1] in roles}
    for (side, role), joint in list(found.items()):
        if role == "foot" and len(children[joint]) == 1:
            found.setdefault((side, "toe"), children[joint][0])
    return {key: joint for key, joint in by_shape.items() if not key[0]} | found


def keypoint_roles(skeleton: Skeleton) -> list[str | None]:
    """Along a limb, a name that says nothing new is the next joint down: Foot-2 after Foot-1 is the toe."""
    roles = [role_of(keypoint) for keypoint in skeleton.keypoints]
    for keypoint, parent in skeleton.parents().items():
        for limb in LIMBS:
            if parent is not None and (above := roles[parent]) in limb and roles[keypoint] in (None, above):
                alone = len(skeleton.neighbours(parent)) == 2
                following = dict(pairwise(limb)).get(above or "")
                roles[keypoint] = (
                    following if alone and side_and_word(skeleton.keypoints[keypoint])[0] else None
                )
    return roles


def read_table(path: Path, skeleton: Skeleton, motion: Motion) -> Table:
    """Rows of `keypoint,joint`."""
    keypoints, joints = spellings(skeleton.keypoints), spellings([*motion.joints, ""])
    table: Table = {}
    for row in read_pairs(path, ("keypoint", "joint")):
        keypoint, joint = row.cells
        for name, known, owner in (
            (keypoint, keypoints, "character has no keypoint"),
            (joint, joints, "motion has no joint"),
        ):
            if folded(name) not in known:
                listed = ", ".join(filter(None, known.values()))
                raise CharacterGANError(f'{row.place}: the {owner} "{name}". It has {listed}.')
        joint = joints[folded(joint)]
        if table.setdefault(keypoints[folded(keypoint)], joint) != joint:
            raise CharacterGANError(f'{row.place}: "{keypoint}" has been given another joint above.')
    return table


def write_table(path: Path, table: Mapping[str, str]) -> None:
    write_tables({path: [("keypoint", "joint"), *table.items()]})
