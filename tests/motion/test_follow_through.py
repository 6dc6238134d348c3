from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from charactergan.character.poses_file import read_poses
from charactergan.commands.app import app
from charactergan.core.plane import as_complex, as_pairs
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError
from charactergan.model.info import read_info
from charactergan.motion.follow_through import follow_through
from charactergan.motion.spring import Spring

SAMPLES = Path(__file__).parents[2] / "samples"
# The tail is most of this creature, so the skeleton's middle lies in it.
NAMES = ("Head", "Body", "Tail 1", "Tail 2", "Tail 3", "Tail 4", "Bow")
SNAKE = Skeleton(NAMES, tuple((k, k + 1) for k in range(6)), (0,) * 7, (("",),) * 7)
TAIL = dict.fromkeys(NAMES[2:6], Spring())
REST = -50.0 * np.arange(7) + 0j


def clip(places, angles=0):
    turned = REST * np.exp(1j * np.reshape(angles, (-1, 1))) + np.reshape(places, (-1, 1))
    return [Pose.of(SNAKE, points) for points in as_pairs(turned)]


def points(poses):
    return as_complex(np.array([pose.points for pose in poses]))


def followed(poses, fps=24, loop=False, springs=TAIL):
    return points(follow_through(SNAKE, poses, springs, fps, loop))


def hop(fps, seconds=4):
    """Up by 30 pixels, in the quarter of a second after the first half."""
    rise = np.clip(4 * np.arange(seconds * fps + 1) / fps - 2, 0, 1)
    return clip(-30j * np.sin(np.pi / 2 * rise) ** 2)


def bobbing(frames, speed=0):
    return clip(8j * np.sin(2 * np.pi * np.arange(frames) / 16) + speed * np.arange(frames))


def test_the_spring_is_the_textbooks():
    spring, phases = Spring(lag=0.125, bounce=1), 2 * np.pi * np.arange(60) / 60
    drive = np.sin(phases)  # at 2 Hz, its own rate, a weight is a quarter turn late and 1 / (2 x 0.1) as far
    weight = drive + spring.trail(np.roll(drive, -1) - drive, 120, loop=True)
    assert np.allclose(weight, -5 * np.cos(phases), atol=0.001)


def test_a_tail_waits_for_the_body_then_lags_overshoots_and_settles():
    poses = hop(24)
    behind = (followed(poses) - points(poses)).imag
    assert not behind[:13].any()
    assert not behind[:, :2].any()
    assert behind[15, 2] > 3
    assert behind[:, 2].min() < -1
    assert abs(behind[-1]).max() < 0.01


def test_each_link_of_a_chain_is_later_than_the_one_before_and_the_rest_rides_along():
    result = followed(hop(120), 120)
    half_way = (result.imag < -15).argmax(axis=0)
    assert (np.diff(half_way[1:6]) > 3).all()
    assert np.allclose(result[:, 6] - result[:, 5], result[:, 5] - result[:, 4])


@pytest.mark.parametrize(("fps", "pixels"), [(12, 2), (24, 0.3), (60, 0.05)])
def test_the_frame_rate_has_no_say(fps, pixels):
    assert abs(followed(hop(fps), fps) - followed(hop(240), 240)[:: 240 // fps]).max() < pixels


@pytest.mark.parametrize("speed", [0, 5])
def test_a_loop_is_what_the_motion_settles_into_in_place_or_travelling(speed):
    lasting = followed(bobbing(16 * 12, speed))[160:176] - 160 * speed
    assert abs(followed(bobbing(16, speed), loop=True) - lasting).max() < (0.5 if speed else 0.001)


def test_a_loop_that_ends_on_its_first_pose_still_does():
    result = followed(bobbing(17), loop=True)
    assert np.allclose(result, np.resize(followed(bobbing(16), loop=True), result.shape))


def test_turning_around_is_no_jolt_and_the_swing_goes_on_mirrored():
    poses = hop(24)
    turned = followed([*poses[:20], *(pose.flipped(100) for pose in poses[20:])])
    assert np.allclose(200 - turned[20:].conj(), followed(poses)[20:])


def test_a_hidden_keypoint_stays_hidden_and_hides_no_other():
    poses = hop(24)
    poses[16].points[3] = np.nan
    assert np.array_equal(np.isnan(followed(poses)), np.isnan(points(poses)))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.integers(0, 99),
    st.integers(1, 20),
    st.builds(Spring, st.floats(0.02, 1), st.floats(0, 1), st.floats(1, 170)),
    st.sampled_from([1, 24, 1000]),
    st.booleans(),
)
def test_bones_keep_their_lengths_and_their_limit_in_any_motion(seed, frames, spring, fps, loop):
    x, y, angles = np.random.default_rng(seed).normal(size=(3, frames))
    poses = clip(300 * (x + 1j * y), 3 * angles)
    change = np.diff(followed(poses, fps, loop, dict.fromkeys(TAIL, spring))) / np.diff(points(poses))
    assert np.allclose(abs(change), 1)
    assert abs(np.angle(change, deg=True)).max() <= spring.limit + 1e-6


def test_the_command_writes_new_poses_and_never_over_the_animators(tmp_path):
    model, own, output = SAMPLES / "pip.safetensors", tmp_path / "walk.csv", tmp_path / "new.csv"
    own.write_bytes((SAMPLES / "clips" / "walk.csv").read_bytes())

    def follow(*arguments):
        app(list(map(str, ["follow", model, "--poses", own, "--loop", *arguments])), standalone_mode=False)

    follow("-k", "scarf", "-o", output)
    skeleton = read_info(model).skeleton
    before, after = (read_poses(path, skeleton) for path in (own, output))
    moved = abs(points(after.values()) - points(before.values())).max(axis=0) > 0
    assert (list(after), np.array(skeleton.keypoints)[moved].tolist()) == (list(before), ["Scarf"])
    with pytest.raises(CharacterGANError, match="its own input"):
        follow("-k", "Scarf", "-o", own)
    with pytest.raises(CharacterGANError, match=r'no keypoint "Cape"\. It has Head'):
        follow("-k", "Cape", "-o", output)
