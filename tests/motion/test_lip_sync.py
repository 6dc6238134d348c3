from pathlib import Path

import numpy as np
import pytest

from charactergan.character.poses_file import read_poses
from charactergan.commands.app import app
from charactergan.errors import CharacterGANError
from charactergan.model.info import read_info
from charactergan.motion.cues import read_cues
from charactergan.motion.lip_sync import spoken
from charactergan.motion.mouths import match_shapes

SAMPLES = Path(__file__).parents[2] / "samples"
MODEL = SAMPLES / "pip.safetensors"
TSV = "0.00\tX\n0.10\tD\n0.25\tA\n0.50\tX\n"
RHUBARB = ["A", "B", "C", "D", "E", "F", "G", "H", "X"]
# In the order in which Rhubarb's manual pairs them.
BLAIR = ["MBP", "etc", "E", "AI", "O", "U", "FV", "L", "rest"]


@pytest.fixture
def cues(tmp_path):
    def write(text):
        (tmp_path / "line.txt").write_bytes(text.encode())
        return tmp_path / "line.txt"

    return write


def said(path, fps=24, cue_fps=None):
    line = read_cues(path)
    frames = spoken(line, {shape: shape[0] for shape in line.names}, 1, fps, cue_fps)
    return "".join(frames.get(frame, "-") for frame in range(1, max(frames) + 1))


@pytest.mark.parametrize(
    "text",
    [
        TSV,
        "\ufeff" + TSV.replace("\n", "\r\n\r\n"),
        "Take 2\ntime;shape\n" + TSV.replace(".", ",").replace("\t", ";"),
        '0,X,\n"0.1","D",\n.25,A,\n0.5,x,',
        "0.5 X\n0.25 A\n0.1 D\n0 X",
        "MohoSwitch1\n1 X\n3 D\n7 A\n13 X\n",  # as Rhubarb numbers the same line
    ],
)
def test_a_line_reads_the_same_however_it_was_saved(cues, text):
    assert said(cues(text)) == "XXDDDDAAAAAAX"


def test_seconds_follow_the_scenes_rate_and_frames_only_if_their_own_is_given(cues):
    assert said(cues(TSV), 12) == "XDDAAAX"
    moho = cues("MohoSwitch1\n3 D\n7 A\n13 X\n")
    assert (said(moho, 12), said(moho, 12, 24)) == ("--DDDDAAAAAAX", "-DDAAAX")
    assert said(cues("0.00\tX\n600.00\tD\n600.5\tX"), 30000 / 1001).index("D") == 17982


def test_lips_meet_even_for_less_than_a_frame(cues):
    assert said(cues("0.0 D\n0.21 A\n0.25 C\n0.41 B\n0.45 F\n0.5 X"), 10) == "DDACFX"


def test_papagayos_late_rest_does_not_swallow_a_words_first_shape(cues):
    assert said(cues("MohoSwitch1\n1 rest\n5 rest\n4 O\n7 U\n9 rest\n")) == "rrrOOOUUr"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no mouth cues"),
        ('{"mouthCues": []}', "rhubarb -f tsv"),
        ("0.0\tX\n0.2\n", 'line 2: "0.2" is not a time'),
        ("0.0\tX\nlater\tA\n", "line 2"),
        ("n/a\tX\n0.2\tA\n", "line 1"),
        ("1 rest\n5 AI\n", "put MohoSwitch1 on the first line"),
        ("MohoSwitch1\n1.5 AI\n", "line 2: switch data counts whole frames"),
        ("0.5\tX\n99999999\tA\n", "number of frames"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(cues, text, words):
    with pytest.raises(CharacterGANError, match=words):
        said(cues(text))


@pytest.mark.parametrize("shapes", [RHUBARB, BLAIR])
@pytest.mark.parametrize("states", [RHUBARB, BLAIR, [f"mouth_{name.lower()}" for name in RHUBARB]])
def test_either_set_of_shapes_finds_either_set_of_states(shapes, states):
    assert match_shapes(shapes, ["", *states]) == dict(zip(shapes, states, strict=True))


@pytest.mark.parametrize(
    ("states", "wanted"),
    [
        ("A B C D E F", "A B C D E F B C A"),
        ("A I U E O", "- I E A O U I E -"),
        ("open", "- open open open open open - open -"),
        ("smile", "- - smile smile smile smile - smile -"),
    ],
)
def test_a_shape_that_was_not_drawn_takes_the_nearest(states, wanted):
    assert list(match_shapes(RHUBARB, ["-", *states.split()]).values()) == wanted.split()


def lipsync(folder, *arguments):
    app(list(map(str, ["lipsync", MODEL, *arguments, "-o", folder / "out.csv"])), standalone_mode=False)
    return list(read_poses(folder / "out.csv", read_info(MODEL).skeleton).values())


def test_the_command_lays_a_line_and_a_blink_over_a_looping_body(cues, tmp_path):
    walk = SAMPLES / "clips" / "walk.csv"
    poses = lipsync(tmp_path, cues(TSV), "--poses", walk, "--loop", "--start", 20, "--blink", 2)
    assert "".join(pose.state_of("Mouth") or "-" for pose in poses) == "-" * 19 + "XXDDDDAAAAAAX"
    assert [frame for frame, pose in enumerate(poses, 1) if pose.state_of("Eyes")] == [2, 3, 4]
    assert np.array_equal(poses[26].points, poses[2].points)
    assert not np.array_equal(poses[26].points, poses[25].points)


def test_an_unknown_shape_is_named_and_the_table_mends_it_for_a_keypoints_states(cues, tmp_path):
    line, table = cues(TSV.replace("A", "laugh")), tmp_path / "shapes.csv"
    with pytest.raises(CharacterGANError, match=r"line\.txt: No state is known for laugh"):
        lipsync(tmp_path, line, "--mouth", "head", "--save-shapes", table)
    table.write_text(table.read_text().replace("smile", "").replace("?", "Smile"))
    poses = lipsync(tmp_path, line, "--mouth", "head", "--shapes", table)
    assert [pose.states[0] for pose in poses] == [""] * 6 + ["smile"] * 6 + [""]
