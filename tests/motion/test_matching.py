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
