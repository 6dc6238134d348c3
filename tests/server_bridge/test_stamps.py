from dataclasses import replace

import numpy as np
import pytest

from charactergan.character.pictures import encode_png, read_picture
from charactergan.core.canvas import Canvas
from charactergan.core.png_note import HEADER_BYTES
from charactergan.core.pose import Pose
from charactergan.rendering.frame import RenderSettings
from server_bridge.stamps import Stamp, read_stamp, stamped

POSE = Pose(np.array([[1.0, 2], [np.nan, np.nan]]), ("", ""), (0, 1))
INPUTS = {"fingerprint": "abc", "settings": RenderSettings(), "canvas": Canvas(0, 0, 5, 4), "pose": POSE}
STAMP = Stamp.of(**INPUTS)
PIXELS = np.random.default_rng(0).integers(0, 256, (4, 5, 4), np.uint8)


def test_a_stamped_frame_is_still_the_same_picture(tmp_path):
    (tmp_path / "a.png").write_bytes(stamped(encode_png(PIXELS), STAMP))
    assert np.array_equal(read_picture(tmp_path / "a.png"), PIXELS)
    assert STAMP.matches(read_stamp(tmp_path / "a.png"))


def test_a_painted_frame_is_not_ours_even_if_the_paint_program_kept_the_stamp(tmp_path):
    png = encode_png(PIXELS)
    stamp_chunk = stamped(png, STAMP)[HEADER_BYTES : HEADER_BYTES - len(png)]
    painted = encode_png(255 - PIXELS)
    (tmp_path / "a.png").write_bytes(painted[:HEADER_BYTES] + stamp_chunk + painted[HEADER_BYTES:])
    assert np.array_equal(read_picture(tmp_path / "a.png"), 255 - PIXELS)
    assert read_stamp(tmp_path / "a.png") is None


def test_a_file_cut_off_anywhere_is_not_ours(tmp_path):
    whole = stamped(encode_png(PIXELS), STAMP)
    for length in range(len(whole)):
        (tmp_path / "a.png").write_bytes(whole[:length])
        assert read_stamp(tmp_path / "a.png") is None


@pytest.mark.parametrize(
    "change",
    [
        {"fingerprint": "abd"},
        {"settings": RenderSettings(fix=False)},
        {"canvas": Canvas(1, 0, 5, 4)},
        {"pose": POSE.with_points(POSE.points + 0.1)},
        {"pose": POSE.with_points([[1, 2], [0, 0]])},
        {"pose": replace(POSE, states=("smile", ""))},
        {"pose": replace(POSE, layers=(1, 1))},
        {"pose": replace(POSE, mirrored=True)},
        {"pose": replace(POSE, pinned=(0,))},
        {"pose": replace(POSE, squash=(1, 1.01))},
        {"pose": POSE.with_end(0, turn=0.1)},
        {"pose": POSE.with_end(0, scale=(1, 1.01))},
    ],
)
def test_whatever_changes_the_picture_makes_a_frame_stale(change):
    changed = Stamp.parse(Stamp.of(**INPUTS | change).text())
    assert not STAMP.matches(changed)
    assert not changed.matches(STAMP)
    assert STAMP.same_pose(changed) == ("pose" not in change)


def test_rounding_noise_does_not_make_a_frame_stale():
    assert STAMP.matches(Stamp.of(**INPUTS | {"pose": POSE.with_points(POSE.points + 0.01)}))
    assert STAMP.matches(Stamp.of(**INPUTS | {"pose": POSE.with_end(0, 0.01, (1.0001, 1))}))
