"""Skinning, and following the animator."""

import cv2
import numpy as np
import pytest

from charactergan.character.character import Character, Drawing
from charactergan.core.masks import distance_to
from charactergan.core.plane import as_complex
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.rendering.frame import RenderSettings
from charactergan.training.metrics import blemish
from tests.engine import decibels, picture, trained
from tests.puppet.figures import DOLL, DRAWN, FAR, HAT, REST, SLEEVE, doll, paint, pieces, share_of, turned


@pytest.fixture(scope="module")
def one():
    return trained(doll(REST))


@pytest.fixture(scope="module")
def noisy():
    """Clicks are 1.5% of the size off."""
    return trained(doll(*DRAWN, click_error=1.3))


def vertices_of(renderer, pose, keypoint):
    puppet = renderer.model.puppet
    posed = puppet.deform(as_complex(pose.points), pose)
    own = puppet.segments.owner[posed.mesh.segments] == DOLL.index_of(keypoint)
    return posed.vertices[np.unique(posed.mesh.triangles[own])]


def turn_between(before, after):
    return np.angle(np.vdot(before - before.mean(), after - after.mean()), deg=True)


@pytest.mark.parametrize("degrees", [-130, -90, 45, 90, 130])
def test_an_elbow_keeps_its_width_with_no_notch(one, degrees):
    pose = turned(REST, Right_Shoulder=80, Right_Elbow=degrees)
    pixels, (x, y) = picture(one, pose), pose.points[DOLL.index_of("Right-Elbow")].astype(int)
    assert distance_to(pixels[..., 3] < 128)[y, x] > 5
    assert np.abs(pixels[y, x, :3].astype(int) - SLEEVE).max() < 40
    guessed = np.s_[96:142, 68:86]  # the coat's edge, which the arm hid
    pixels[guessed] = paint(pose)[guessed]
    assert blemish(pixels, paint(pose)) < 1


def test_noisy_clicks_give_the_drawings_back_and_clean_far_poses(noisy):
    for name, pose in noisy.info.poses.items():
        assert decibels(picture(noisy, pose), paint(DRAWN[int(name[0])])) > 38
    assert blemish(picture(noisy, FAR), paint(FAR)) < 0.5


def test_a_further_drawing_adds_the_paint_that_the_first_hides():
    first, both = (picture(trained(doll(*DRAWN[:count], badge=True)), FAR) for count in (1, 2))
    assert share_of(HAT, first) == 0
    assert share_of(HAT, both) == pytest.approx(share_of(HAT, paint(FAR, badge=True)), rel=0.25)


@pytest.mark.parametrize("degrees", [5, 10, 20, -10])
def test_the_animators_turns_are_followed_within_a_degree(noisy, degrees):
    start = turned(REST, Right_Shoulder=20, Left_Hip=-15)
    for joint, end in (("Neck", "Head"), ("Right_Elbow", "Right-Hand"), ("Left_Knee", "Left-Foot")):
        before, after = (vertices_of(noisy, pose, end) for pose in (start, turned(start, **{joint: degrees})))
        assert turn_between(before, after) == pytest.approx(degrees, abs=1)


def test_the_correction_of_a_click_fades_without_a_jump(noisy):
    clicked = noisy.info.poses["2.png"]
    heads = [vertices_of(noisy, turned(clicked, Right_Elbow=step), "Head") for step in range(0, 40)]
    assert np.abs(heads[-1] - heads[0]).max() > 0.5
    assert np.abs(np.diff(heads, axis=0)).max() < 0.15 * np.abs(heads[-1] - heads[0]).max()


def test_a_head_turns_and_grows_about_the_neck_and_nothing_else_moves(one):
    head = DOLL.index_of("Head")
    assert blemish(picture(one, REST.with_end(head, 25)), paint(turned(REST, Neck=25))) < 0.5
    plain, large = (vertices_of(one, pose, "Head") for pose in (REST, REST.with_end(head, 0, (1.5, 1.2))))
    assert (
        np.ptp(large.imag) / np.ptp(plain.imag),
        np.ptp(large.real) / np.ptp(plain.real),
    ) == pytest.approx((1.5, 1.2), abs=0.01)
    assert np.array_equal(*(vertices_of(one, pose, "Right-Hand") for pose in (REST, REST.with_end(head, 25))))


def test_a_hand_turns_at_the_wrist_and_leaves_the_elbow(one):
    pose = turned(REST, Right_Shoulder=80)
    bent = pose.with_end(DOLL.index_of("Right-Hand"), 60, (2, 2))
    rows, columns = np.nonzero(np.abs(picture(one, bent).astype(int) - picture(one, pose)).max(2) > 60)
    assert len(rows) > 60
    assert np.abs(columns + 1j * rows - as_complex(pose.points)[DOLL.index_of("Right-Elbow")]).min() > 12


def test_a_squash_is_the_frame_scaled(one):
    squashed = picture(one, FAR.squashed(1, 0.5, (0, 0)))[:110]
    assert decibels(squashed, cv2.resize(picture(one, FAR), (200, 110), interpolation=cv2.INTER_AREA)) > 26
    mirrored = picture(one, FAR.squashed(1, 0.5, (0, 0)).flipped(100))[:110]
    assert decibels(mirrored[:, ::-1], squashed) > 50


@pytest.mark.parametrize("names", [("Top", "Bottom"), ("Body", "Top", "Bottom", "Back", "Front")])
def test_a_soft_body_follows_its_keypoints_and_never_splits(names):
    places = {"Body": (50, 50), "Top": (50, 24), "Bottom": (50, 76), "Back": (16, 50), "Front": (84, 50)}
    count, points = len(names), np.array([places[name] for name in names], float)
    skeleton = Skeleton(names, tuple((0, k) for k in range(1, count)), (0,) * count, (("",),) * count)
    pixels = cv2.ellipse(
        np.zeros((100, 100, 4), np.uint8), (50, 50), (38, 30), 0, 0, 360, (90, 200, 90, 255), -1
    )
    pixels = cv2.GaussianBlur(pixels, (0, 0), 0.6)
    renderer = trained(Character(skeleton, (Drawing("blob.png", pixels, Pose.of(skeleton, points)),)))
    for factor in (0.5, 1.4):
        frame = renderer.render(Pose.of(skeleton, points * (1, factor)))
        assert (frame.box.width, frame.box.height) == pytest.approx((79, 63 * factor), abs=5)
    for pulled in np.random.default_rng(0).normal(points, 14, (10, count, 2)):
        solid = renderer.render(Pose.of(skeleton, pulled), RenderSettings(fix=False)).pixels
        assert pieces(solid) == 1
        assert pieces(255 - np.pad(solid, ((1, 1), (1, 1), (0, 0)))) == 1  # no hole
