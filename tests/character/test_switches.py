"""Switches in a poses file, and between its poses."""

from pathlib import Path

import pytest

from charactergan.character.poses_file import read_poses, write_poses
from charactergan.core.switches import Choice
from charactergan.errors import CharacterGANError
from charactergan.model.info import read_info
from charactergan.motion.between import in_betweens

INFO = read_info(Path(__file__).parents[2] / "samples" / "pip.safetensors")


def read(tmp_path, rows):
    (tmp_path / "poses.csv").write_text(f"Head,10,20,a\nNeck,10,50,a\n{rows}\n")
    return read_poses(tmp_path / "poses.csv", INFO.skeleton)["a"]


def test_every_switch_is_written_down_and_read_again(tmp_path):
    pose = INFO.rest.switched("Right-Hand", "fist").switched("Weapon", "sword", 0, -12.5)
    poses = {"a": pose, "b": pose.switched("Frame", "smear").switched("Weapon", ""), "c": INFO.rest}
    write_poses(tmp_path / "poses.csv", INFO.skeleton, poses)
    again = read_poses(tmp_path / "poses.csv", INFO.skeleton)
    assert [pose.switches for pose in again.values()] == [pose.switches for pose in poses.values()]


@pytest.mark.parametrize(
    "row", ["(Weapon):sword@1,30,,a", "( weapon ) : SWORD @ 1,30.0,0,A", "Weapon:sword@1,30,,a\n(Mouth),,,a"]
)
def test_a_switch_is_read_as_people_type_it(tmp_path, row):
    assert read(tmp_path, row).switches == (Choice("Weapon", "sword", 1, 30),)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("(Mouth):Z,,,a", 'line 3: Mouth has no state "Z"'),
        ("(Nose):red,,,a", 'line 3: The model has no switch "Nose"'),
        ("(Mouth):A,,,a\n(mouth):B,,,a", "line 4: Mouth is given twice"),
        ("(Weapon):sword,4,5,a", "line 3: .* has no y"),
        ("Torso,4,,a", "line 3: .*y"),
    ],
)
def test_a_wrong_row_is_named(tmp_path, rows, cause):
    with pytest.raises(CharacterGANError, match=cause):
        read(tmp_path, rows)


def test_between_keys_a_prop_turns_a_mouth_steps_and_a_smear_lasts_one_frame():
    first = INFO.rest.switched("Weapon", "sword", 0, -30).switched("Mouth", "A")
    last = INFO.rest.switched("Weapon", "sword", 3, 270).switched("Frame", "smear")
    poses = in_betweens(INFO.skeleton, [first, last], 2)
    swords = [(pose.switches[-1].layer, round(pose.switches[-1].turn)) for pose in poses]
    assert swords == [(0, -30), (0, 70), (3, 170), (3, 270)]
    assert [pose.state_of("Mouth") for pose in poses] == ["A", "A", "", ""]
    assert [pose.state_of("Frame") for pose in poses] == ["", "", "", "smear"]
