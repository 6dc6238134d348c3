from dataclasses import replace

import numpy as np
import pytest

from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError
from charactergan.motion.capture import Motion
from charactergan.motion.matching import match_joints, read_table
from samples.draw_pip import SKELETON
from tests.motion.performer import walk

PARTS = ("Shoulder", "Elbow", "Hand", "Hip", "Knee", "Foot", "Toe")
RIGS = {  # a joint that must not be taken, then the one for each part
    "mixamorig:Left{}": "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase",
    "Left{}": "Collar Shoulder Elbow Wrist Hip Knee Ankle Toe",
    "DEF-{}.L": "shoulder upper_arm forearm hand thigh shin foot toe",
    "{}_l": "clavicle upperarm lowerarm hand thigh calf foot ball",
    "Bip01 L {}": "Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0",
    "l{}": "Collar Shldr ForeArm Hand Thigh Shin Foot Toe",
}


def rig(joints):
    return Motion(tuple(joints), (None,) * len(joints), np.zeros((1, len(joints), 3)), 30)


@pytest.mark.parametrize(("pattern", "parts"), RIGS.items())
def test_common_rigs_need_no_table(pattern, parts):
    joints = [pattern.format(part) for part in parts.split()]
    table = match_joints(SKELETON, rig(["MCH-thigh.L", "ORG-shin.R", "tail", *joints]))
    assert [table[f"Left-{part}"] for part in PARTS] == joints[1:]
    assert (table["Right-Knee"], table["Tail"], table["Scarf"]) == ("ORG-shin.R", "tail", "")


def with_joint(motion, name, parent, positions, child=None):
    """One more joint, which may come between `parent` and `child`."""
    above = [
        len(motion.joints) if joint == child else p
        for joint, p in zip(motion.joints, motion.parents, strict=True)
    ]
    positions = np.hstack([motion.positions, positions[:, None]])
    return Motion((*motion.joints, name), (*above, motion.joints.index(parent)), positions, motion.fps)


def place(motion, joint):
    return motion.positions[:, motion.joints.index(joint)]


@pytest.mark.parametrize("seed", range(6))
def test_limbs_are_found_from_the_skeletons_shape_when_names_say_nothing(seed):
    motion, random = walk(2, heading=seed, arms_out=seed % 3 == 0), np.random.default_rng(seed)
    expected = match_joints(SKELETON, motion)
    motion = with_joint(motion, "tail", "Hips", place(motion, "Hips") - (0, 70, 20)) if seed > 3 else motion
    for side in ("Left", "Right")[: 2 * (seed % 2)]:  # collar bones and twist joints
        motion = with_joint(motion, f"{side}Collar", "Spine1", place(motion, "Spine1"), f"{side}Arm")
        for upper, lower in ((f"{side}UpLeg", f"{side}Leg"), (f"{side}Leg", f"{side}Foot")):
            middle = (place(motion, upper) + place(motion, lower)) / 2
            motion = with_joint(motion, f"{upper}Twist", upper, middle, lower)
    order = random.permutation(len(motion.joints)).tolist()
    parents = tuple(None if motion.parents[j] is None else order.index(motion.parents[j]) for j in order)
    positions = np.roll(motion.positions[:, order], seed, axis=-1) * 10.0 ** (seed - 3)
    table = match_joints(SKELETON, Motion(tuple(f"骨{j}" for j in order), parents, positions, 60))
    assert {
        keypoint: joint and motion.joints[int(joint[1:])] for keypoint, joint in table.items()
    } == expected


def test_a_limb_whose_names_are_half_known_is_found_too():
    motion = walk(1)
    names = [name.replace("tLeg", "tStifle").replace("UpLeg", "Leg") for name in motion.joints]
    table = match_joints(SKELETON, replace(motion, joints=tuple(names)))
    assert (table["Left-Hip"], table["Right-Knee"]) == ("LeftLeg", "RightStifle")


def test_a_head_with_a_jaw_and_eyes_nods_by_its_crown():
    motion = walk(0)
    for name, offset in {"Jaw": (0, -2, 6), "Top": (0, 18, 0), "Eye": (3, 8, 8)}.items():
        motion = with_joint(motion, name, "Head", place(motion, "Head") + offset)
    assert match_joints(SKELETON, motion)["Head"] == "Top"


def test_a_numbered_foot_goes_on_to_the_toe():
    names = ("near_knee", "Near Foot 1", "Near Foot 2")
    table = match_joints(Skeleton(names, ((0, 1), (1, 2)), (0,) * 3, (("",),) * 3), walk(0))
    assert list(table.values()) == ["RightLeg", "RightFoot", "RightToeBase"]


@pytest.mark.parametrize(
    "text",
    [
        "Tail,Hips\nHead,\n",
        "\ufeffMy table\r\nJoint;Keypoint\r\n\r\n hips ;TAIL\r\n;head",
        "Tail\tHips\nHead",
    ],
)
def test_a_table_is_read_as_people_save_it(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    assert read_table(tmp_path / "t.csv", SKELETON, walk(0)) == {"Tail": "Hips", "Head": ""}


@pytest.mark.parametrize(
    ("row", "message"),
    [("Tial,Hips", 'no keypoint "Tial"'), ("Tail,Hisp", 'no joint "Hisp"'), ("Head,Hips", "another joint")],
)
def test_a_wrong_row_is_named(tmp_path, row, message):
    (tmp_path / "t.csv").write_text(f"Head,Neck\n{row}")
    with pytest.raises(CharacterGANError, match=f"t.csv, line 2: .*{message}"):
        read_table(tmp_path / "t.csv", SKELETON, walk(0))
