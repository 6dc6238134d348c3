from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from charactergan.character.poses_file import read_poses, write_poses
from charactergan.core.pose import EndTransform, Pose
from charactergan.core.skeleton import Skeleton
from charactergan.core.switches import Choice, Switch
from charactergan.errors import CharacterGANError

SKELETON = Skeleton(
    ("Tête", "Torso", "Hand"), ((0, 1), (1, 2)), (1, 1, 2), (("", "smile"), ("",), ("open", "fist"))
)
CLEAN = "Tête,10.5,20,a (1).png\nTorso,30,1240.25,a (1).png\nHand,,,a (1).png\n"


def read(folder, text):
    (folder / "poses.csv").write_bytes(text.encode() if isinstance(text, str) else text)
    return read_poses(folder / "poses.csv", SKELETON)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "My poses\n\nLabel,X,Y,File name\n" + CLEAN + ",,,\n\n",
        "Tête;10,5;20;a (1).png\nTorso;30;1.240,25;a (1).png\nHand;;;a (1).png\n",
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("Tête", "TE\u0302TE").replace("Torso,30,1240.25,a", 'torso,3e1,"1,240.25",A'),
        "image,y,x,name,note\na (1).png,20,10.5,Tête,ok\na (1).png,1240.25,30,Torso,\n",
        CLEAN.replace(".png", ".png,2000,1500"),
        CLEAN + CLEAN,
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text):
    [(name, pose)] = read(tmp_path, text).items()
    assert name == "a (1).png"
    np.testing.assert_array_equal(pose.points, [(10.5, 20), (30, 1240.25), (np.nan, np.nan)])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Tail,1,2,b", 'no keypoint "Tail". It has Tête, Torso, Hand'),
        ("Tête:frown,1,2,b", 'state "frown". The choices are Tête, Tête:smile'),
        ("Tête@99,1,2,b", "not a layer"),
        ("Tête,nan,2,b", 'x is "nan"'),
        ("Tête,1,,b", 'y is ""'),
        ("Tête,1e30,2,b", "Coordinates are pixels between"),
        ('Tête,"1,240",2,b', "Write 1240 or 1.240"),
        ("Tête,10,5,20,5,b", "too many cells"),
        ("Tête,1,2", "the file is missing"),
        ("Tête,1,2,a (1).png", "given twice .* line 1"),
        ("Tête,5,5,b\nTorso,5,5,b", "on one spot"),
    ],
)
def test_a_bad_row_is_told_with_its_file_line_and_cause(tmp_path, row, cause):
    with pytest.raises(CharacterGANError, match=rf"poses\.csv, line 4: .*{cause}"):
        read(tmp_path, CLEAN + row)


def test_a_slip_in_the_first_row_is_not_taken_for_a_header(tmp_path):
    with pytest.raises(CharacterGANError, match='line 1: x is "1o"'):
        read(tmp_path, CLEAN.replace("10.5", "1o"))


def test_another_encoding_is_refused_with_the_cure(tmp_path):
    with pytest.raises(CharacterGANError, match=r"line 1: .*UTF-8"):
        read(tmp_path, CLEAN.encode("cp1252"))


def test_a_bare_label_is_the_default_state(tmp_path):
    assert read(tmp_path, "Hand,1,2,a\nTête:SMILE,9,9,a")["a"].states == ("smile", "", "open")


def test_names_are_not_written_as_spreadsheet_formulas(tmp_path):
    write_poses(tmp_path / "p.csv", SKELETON, {"=1+1": Pose.of(SKELETON, [(-1, 0), (5, 5), (9, 9)])})
    assert (tmp_path / "p.csv").read_text("utf-8").startswith("Tête,-1,0,'=1+1\n")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    name=st.text("ab é,;\t|\"'=-@:/\n日", min_size=1).filter(lambda name: name == name.strip()),
    hand=st.none() | st.tuples(st.floats(-1e4, 1e4), st.floats(-1e4, 1e4)),
    states=st.tuples(*map(st.sampled_from, SKELETON.states)),
    layers=st.tuples(*[st.integers(0, 15)] * 3),
    mirrored=st.booleans(),
)
def test_any_pose_can_be_written_down_and_read_again(tmp_path_factory, name, hand, states, layers, mirrored):
    path = tmp_path_factory.getbasetemp() / "round.csv"
    pose = Pose(np.array([(0.1, 1 / 3), (50, 60), hand or (np.nan, np.nan)]), states, layers, mirrored)
    write_poses(path, SKELETON, {name: pose})
    again = read_poses(path, SKELETON)[name]
    np.testing.assert_array_equal(again.points, pose.points)
    assert (again.states, again.layers, again.mirrored) == (states, layers, mirrored)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(
        st.sampled_from(
            [
                *[
                    "Tête",
                    "Hand",
                    "x",
                    "y",
                    "1",
                    "1e999",
                    ".",
                    ",",
                    ",",
                    ";",
                    "@",
                    ":",
                    '"',
                    "(mirrored)",
                    "\x00",
                ],
                "\n",
                " ",
            ]
        )
    )
)
def test_any_text_gives_usable_poses_or_a_message(tmp_path_factory, pieces):
    with suppress(CharacterGANError):
        poses = read(tmp_path_factory.getbasetemp(), CLEAN + "".join(pieces))
        assert not np.isinf([pose.points for pose in poses.values()]).any()


TRANSFORMED = "(turn):Hand,30,,a (1).png\n(Scale) :hand,1.2,0.8,a (1).png\n(SQUASH),1.1,0.9,a (1).png\n"


def test_turns_scales_squash_and_stated_layers_are_read_and_written(tmp_path):
    text = CLEAN.replace("Torso", "Torso@1").replace("Tête", "Tête@3") + TRANSFORMED
    poses = read(tmp_path, text)
    [pose] = poses.values()
    assert (pose.ends, pose.squash, pose.pinned) == ((EndTransform(2, 30, (1.2, 0.8)),), (1.1, 0.9), (1,))
    write_poses(tmp_path / "again.csv", SKELETON, poses)
    assert read_poses(tmp_path / "again.csv", SKELETON)["a (1).png"].key() == pose.key()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("(turn):Torso,30,", "Only a keypoint with one bone can: Tête, Hand"),
        ("(turn):Tail,30,", 'no keypoint "Tail"'),
        ("(turn):Hand,30,5", "KEYPOINT,DEGREES,,file"),
        ("(turn),30,", "KEYPOINT,DEGREES,,file"),
        ("(turn):Hand,1e999,", "turn of Hand must be between"),
        ("(turn):Hand@2,30,", "takes no layer"),
        ("(scale):Hand,2,", "ALONG,ACROSS"),
        ("(scale):Hand,120,120", "between 0.01 and 10, not 120"),
        ("(squash),1,0", "height must be between"),
        ("(squash):Hand,1,2", "WIDTH,HEIGHT"),
        ("(turn):Hand,1,,a (1).png\n(turn):Hand,2,", "given twice"),
    ],
)
def test_a_bad_transform_is_told_with_its_line_and_cause(tmp_path, row, cause):
    with pytest.raises(CharacterGANError, match=rf"poses\.csv, line [45]: .*{cause}"):
        read(tmp_path, f"{CLEAN}{row},a (1).png")


def test_switches_called_turn_scale_and_squash_keep_their_rows(tmp_path):
    names = ("Scale", "squash", "turn")
    skeleton = replace(SKELETON, switches=tuple(Switch(name, "prop", ("Tête", "big")) for name in names))
    path = tmp_path / "poses.csv"
    path.write_text(CLEAN + TRANSFORMED + "".join(f"({name}):Tête,5,,a (1).png\n" for name in names), "utf-8")
    [pose] = read_poses(path, skeleton).values()
    assert pose.switches == tuple(Choice(name, "Tête", None, 5) for name in names)
    assert (pose.ends, pose.squash) == ((EndTransform(2, 30, (1.2, 0.8)),), (1.1, 0.9))
    with pytest.raises(CharacterGANError, match="a prop is called turn:Tête"):
        write_poses(path, skeleton, {"a": pose.with_end(0, 10)})


def test_too_many_poses_are_refused_before_any_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr("charactergan.character.poses_file.MAX_FRAMES", 3)
    rows = [f"p{n},Tête,{n},2\nP{n} ,Hand,{n + 0.5},9\n" for n in range(4)]
    assert len(read(tmp_path, "pose,label,x,y\n" + "".join(rows[:3]))) == 3
    with pytest.raises(CharacterGANError, match=r"line 8: .*at most"):
        read(tmp_path, "pose,label,x,y\n" + "".join(rows))
