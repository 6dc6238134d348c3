import re

import numpy as np
import pytest

from charactergan.errors import CharacterGANError
from charactergan.motion.bvh import read_bvh

ARM = """HIERARCHY
ROOT Bip01 Pelvis
{
  OFFSET 5 5 5
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Épaule
  {
    OFFSET 0 2.5 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    End Site
    {
      OFFSET 1 0 0
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.04
1 2 3 0 0 0 0 0 0
0 0 0 90 90 0 0 0 0
0 0 0 0 0 0 90 0 90
"""
POSITIONS = [
    [(1, 2, 3), (1, 4.5, 3), (2, 4.5, 3)],
    [(0, 0, 0), (0, 0, 2.5), (0, 1, 2.5)],
    [(0, 0, 0), (0, 2.5, 0), (0, 2.5, 1)],
]


def read(tmp_path, text):
    (tmp_path / "clip.bvh").write_bytes(text.encode())
    return read_bvh(tmp_path / "clip.bvh")


@pytest.mark.parametrize(
    "text",
    [
        ARM,
        "\ufeff" + ARM.replace("\n", " \r\n\r\n"),
        ARM.replace("\n", "\r"),
        ARM.replace(".", ","),
        ARM.replace("\n{", " {")
        .replace("\n  {", "{")
        .replace("End Site", "end site")
        .replace("OFFSET ", "Offset\t"),
        ARM.replace("Frames: 3", "Frames: 4"),
        ARM.replace("Frames: 3", "Frames: 2"),
        ARM.replace("Frames: 3", "Frames: 0"),
        f"Take 3\n{ARM.strip()}",
    ],
)
def test_rotations_apply_in_the_channels_order_however_the_file_is_spelled(tmp_path, text):
    motion = read(tmp_path, text)
    assert (motion.joints, motion.parents) == (("Bip01 Pelvis", "Épaule", "Épaule_End"), (None, 0, 1))
    assert motion.fps == 25
    np.testing.assert_allclose(motion.positions, POSITIONS, atol=1e-9)


@pytest.mark.parametrize("end_site", ["End Site { OFFSET 0 0 0 }", ""])
def test_a_last_bone_of_no_length_still_shows_how_it_turns(tmp_path, end_site):
    motion = read(tmp_path, re.sub(r"End Site[^}]*}", end_site, ARM))
    np.testing.assert_allclose(motion.positions[[0, 2], 2], [(1, 5.5, 3), (-1, 2.5, 0)], atol=1e-9)


def test_joints_of_one_name_are_told_apart(tmp_path):
    assert read(tmp_path, ARM.replace("Épaule", "Bip01 Pelvis")).joints[1] == "Bip01 Pelvis (2)"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("HIERARCHY", "FBX", "not a BVH file"),
        ("Frames: 3", "Frames: 40", "line 17: it says Frames: 40, but holds 3"),
        ("Frames: 3", "Frames: 999999999", "line 18: there must be 1 to"),
        ("0.04", "0", "line 18"),
        ("90 90 0 0 0 0", "90 90 0", "line 20: 6 values for 9 channels"),
        ("90 90", "90 x", "line 20: 'x' is not a number"),
        ("90 90", "90 nan", "line 20: a value"),
        ("3 Xrotation", "4 Xrotation", "line 9: 4 channels"),
        ("}\nMOTION", "MOTION", "hierarchy ends"),
        ("  {\n    OFFSET 0", "    OFFSET 0", "line 7"),
        ("JOINT", "BONE", 'line 6: "BONE"'),
    ],
)
def test_a_broken_file_is_named_with_its_line(tmp_path, old, new, message):
    with pytest.raises(CharacterGANError, match=f"clip.bvh.*{message}"):
        read(tmp_path, ARM.replace(old, new))
