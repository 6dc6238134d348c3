import cv2
import numpy as np
import pytest

from benchmarks.extremes import extreme
from charactergan.core.canvas import Canvas
from charactergan.rendering import constraints
from charactergan.rendering.connectivity import bridged, without_blots
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer
from samples.draw_pip import SKELETON, clip_poses, draw, drawn_poses
from tests.engine import SIZE, character_of, moved, point, trained

UNFIXED = RenderSettings(fix=False)
WAVE = list(clip_poses("wave").values())


def pieces(frame):
    return cv2.connectedComponents((frame.pixels[..., 3] > 127).astype(np.uint8))[0] - 1


def test_a_hand_that_is_pulled_too_far_stays_put_and_the_arm_follows_it(sample):
    pose = moved(WAVE[5], "Left-Hand", (130, 40))
    frame = sample.render(pose)
    assert np.array_equal(sample.render(pose, UNFIXED).pose.points, pose.points)
    assert pieces(frame) == 1
    assert frame.whole
    moves = dict(
        zip(SKELETON.keypoints, np.linalg.norm(frame.pose.points - pose.points, axis=1), strict=True)
    )
    assert moves["Left-Hand"] < 2
    assert moves["Left-Elbow"] > 20
    assert moves["Right-Toe"] < moves["Left-Elbow"] / 2


def test_a_whole_pose_is_left_alone(sample):
    for pose in (WAVE[5], moved(WAVE[5], "Left-Hand", (15, 0))):
        frame = sample.render(pose)
        assert np.array_equal(frame.pose.points, pose.points)
        assert np.array_equal(frame.pixels, sample.render(pose, UNFIXED).pixels)


def test_extreme_poses_come_out_whole(sample):
    random = np.random.default_rng(1)
    poses = [extreme(sample, random) for _ in range(10)]
    assert any(not np.allclose(sample.render(pose).pose.points, pose.points) for pose in poses)
    assert all(pieces(sample.render(pose)) == 1 for pose in poses)


def test_a_slow_drag_through_the_tear_shows_no_jump(sample):
    poses = [moved(WAVE[5], "Left-Hand", (step, step / 3)) for step in range(30, 120, 3)]
    elbows = np.array([point(sample.render(pose).pose, "Left-Elbow") for pose in poses])
    assert np.array_equal(elbows[0], point(WAVE[5], "Left-Elbow"))
    assert np.linalg.norm(elbows[-1] - elbows[0]) > 10
    assert np.linalg.norm(np.diff(elbows, axis=0), axis=1).max() < 9


@pytest.mark.parametrize("label", ["Head", "Right-Toe", "Right-Elbow"])
def test_a_long_drag_shows_no_jump_where_more_joints_give(sample, label):
    poses = [moved(WAVE[5], label, (-step, -step / 2)) for step in range(0, 320, 16)]
    drawn = np.array([sample.render(pose).pose.points for pose in poses])
    assert np.linalg.norm(drawn[-1] - poses[-1].points, axis=1).max() > 100
    assert np.linalg.norm(np.diff(drawn, axis=0), axis=2).max() < 3 * 18


def off_the_trunk(pose):
    for joint in ("Shoulder", "Elbow", "Hand"):
        pose = moved(pose, f"Left-{joint}", (150, 20))
    return pose


def test_a_limb_whose_root_leaves_the_trunk_takes_the_trunk_along(sample):
    torn, frame = sample.render(off_the_trunk(WAVE[5]), UNFIXED), sample.render(off_the_trunk(WAVE[5]))
    assert (pieces(torn), torn.whole) == (2, False)
    assert (pieces(frame), frame.whole) == (1, True)
    assert point(frame.pose, "Neck")[0] > point(WAVE[5], "Neck")[0] + 20


def test_the_mask_mends_a_tear_that_the_bones_limits_let_through(sample, monkeypatch):
    monkeypatch.setattr(constraints, "GAP", 2)
    monkeypatch.setattr(constraints, "TRUNK_GAP", 2)
    frame = Renderer(sample.model).render(off_the_trunk(WAVE[5]))
    assert pieces(frame) == 1
    assert point(frame.pose, "Neck")[0] > point(WAVE[5], "Neck")[0] + 10


def test_a_squash_and_a_scaled_hand_set_off_no_correction(sample):
    hand = SKELETON.keypoints.index("Left-Hand")
    for pose in (
        WAVE[5].squashed(2.2, 0.4, (256, 450)),
        WAVE[5].squashed(0.5, 2, (0, 0)).with_end(hand, 0, (3, 3)),
    ):
        frame = sample.render(pose)
        assert frame.whole
        assert np.allclose(frame.pose.points, pose.points)


def test_a_crack_is_bridged_in_the_piece_s_colour_and_a_tear_is_not():
    pixels = np.zeros((100, 100, 4), np.uint8)
    pixels[10:70, 10:70] = pixels[80:95, 30:40] = 255
    pixels[30:40, 72:90] = 200, 0, 0, 255
    joined = bridged(pixels, 60)
    assert cv2.connectedComponents((joined[..., 3] > 127).astype(np.uint8))[0] - 1 == 2
    assert [200, 0, 0] in joined[:, 70:72, :3].reshape(-1, 3).tolist()
    assert np.array_equal(joined[pixels[..., 3] > 0], pixels[pixels[..., 3] > 0])
    assert not joined[70:80].any()


def test_a_blot_goes_but_a_piece_with_a_bone_in_it_stays():
    pixels = np.zeros((100, 100, 4), np.uint8)
    pixels[10:70, 10:70] = pixels[80:86, 20:26] = pixels[80:86, 80:86] = 255
    cleaned, whole = without_blots(pixels, Canvas(0, 0, 100, 100), np.array([40 + 40j, 23 + 83j]), 1, 60)
    assert not whole
    assert cleaned[83, 23, 3] == 255
    assert not cleaned[75:, 75:].any()
    assert without_blots(pixels, Canvas(0, 0, 100, 100), np.array([40 + 40j]), 1, 60)[1]


def test_a_character_drawn_in_separate_pieces_keeps_them():
    def with_floating_head(pose):
        pixels = draw(pose, SIZE)
        neck = round(point(pose, "Neck")[1])
        pixels[neck - 4 : neck] = 0
        return pixels

    poses = drawn_poses(6, SIZE)
    renderer = trained(character_of(poses, with_floating_head))
    pose = moved(poses["01.png"], "Right-Hand", (1, 0))
    frame = renderer.render(pose)
    assert frame.whole
    assert pieces(frame) > 1
    assert np.array_equal(frame.pose.points, pose.points)

    thrown = moved(pose, "Head", (0, -60))
    assert np.array_equal(renderer.render(thrown).pose.points, thrown.points)
    pulled = moved(pose, "Right-Hand", (60, 0))
    assert point(renderer.render(pulled).pose, "Right-Elbow")[0] > point(pulled, "Right-Elbow")[0] + 20


def test_a_keypoint_thrown_far_away_takes_the_character_with_it(sample):
    frame = sample.render(moved(WAVE[5], "Left-Hand", (5000, 5000)))
    assert frame.whole
    assert max(frame.box.width, frame.box.height) < 1000
