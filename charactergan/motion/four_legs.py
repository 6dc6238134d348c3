"""A person's motion on an animal: its legs step in diagonal pairs, and its back stays level."""

from collections.abc import Mapping, Sequence

import numpy as np

from charactergan.character.templates import TEMPLATES
from charactergan.core.joint_names import Side
from charactergan.core.pose import Pose
from charactergan.motion.capture import Motion, MotionSettings
from charactergan.motion.matching import landmarks_of, match_joints
from charactergan.motion.presets.figure import Figure
from charactergan.motion.presets.measuring import channels_of
from charactergan.motion.presets.move import still
from charactergan.motion.presets.performing import poses_of
from charactergan.motion.presets.rigging import figure_of

# The motion is put on this biped first, which plants its feet.
JOINTS = {"Head": (0, 0), "Neck": (0, 20), "Torso": (0, 50), "Shoulder": (0, 25), "Elbow": (0, 55)}
JOINTS |= {"Hand": (0, 85), "Hip": (0, 80), "Knee": (0, 130), "Foot": (0, 180), "Toe": (16, 187)}
_SKELETON = TEMPLATES["biped_side"].skeleton
_STANDING = Pose.of(_SKELETON, [JOINTS[name.rpartition("-")[2]] for name in _SKELETON.keypoints])
STAND_IN = figure_of(_SKELETON, _STANDING, [], "right")


def needs_four_legs(figure: Figure, motion: Motion, table: Mapping[str, str]) -> bool:
    """A table that the animator has corrected says for itself what each leg does."""
    return (
        figure.kind == "quadruped" and _is_person(motion) and table == match_joints(figure.skeleton, motion)
    )


def _is_person(motion: Motion) -> bool:
    """Whether the performer stands on its hind legs: its spine goes on the way that its legs do."""
    joints = landmarks_of(motion)
    sides: tuple[Side, Side] = ("left", "right")
    wanted = [(side, role) for role in ("foot", "hip", "shoulder") for side in sides]
    if not all(each in joints for each in wanted):
        return False
    places = motion.positions[:, [joints[each] for each in wanted]].reshape(-1, 3, 2, 3).mean(axis=2)
    legs, spine = (
        bone / (np.linalg.norm(bone, axis=1, keepdims=True) + 1e-12)
        for bone in np.diff(places, axis=1).swapaxes(0, 1)
    )
    return bool(np.median((legs * spine).sum(axis=1)) > 0.6)


def on_four_legs(figure: Figure, stand_in: Sequence[Pose], settings: MotionSettings) -> list[Pose]:
    person, animal = channels_of(STAND_IN, stand_in), still(len(stand_in))
    for name in ("root", "hips", "near_foot", "far_foot"):
        animal[name] = person[name]
    animal["root"] = (
        person["root"] * STAND_IN.height / STAND_IN.leg_length * figure.leg_length / figure.height
    )
    animal["near_forefoot"], animal["far_forefoot"] = person["far_foot"], person["near_foot"]
    animal["chest"], animal["head"] = person["hips"][:, 1:], (person["head"] / 2).clip(-25, 25)
    animal["gather"] += 1
    return poses_of(figure, animal, settings.fps, settings.loop)
