from dataclasses import replace

import numpy as np
import pytest

from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError
from charactergan.motion.between import in_betweens

NAMES = ("Body", "Head", "Elbow", "Hand", "Knee", "Foot")
FIGURE = Skeleton(NAMES, ((0, 1), (0, 2), (2, 3), (0, 4), (4, 5)), (0,) * 6, (("", "smile"),) * 6)
STANDING = {
    "Body": (0, 0),
    "Head": (0, -30),
    "Elbow": (0, 20),
    "Hand": (0, 40),
    "Knee": (0, 50),
    "Foot": (0, 100),
}
HIDDEN = (np.nan, np.nan)


def pose(**moved):
    return Pose.of(FIGURE, list((STANDING | moved).values()))


def path(name, *keys, between=3):
    return np.array([p.points[NAMES.index(name)] for p in in_betweens(FIGURE, keys, between)])


def test_a_swinging_arm_follows_an_arc_at_full_length():
    angles = np.radians(np.linspace(0, 170, 5))
    arc = np.stack([np.sin(angles), np.cos(angles)], axis=1)
    np.testing.assert_allclose(
        path("Hand", pose(), pose(Elbow=20 * arc[-1], Hand=40 * arc[-1])), 40 * arc, atol=1e-9
    )


def test_a_forearm_that_turns_past_half_a_circle_goes_with_its_arm():
    assert (path("Hand", pose(), pose(Elbow=(14, -14), Hand=(8, -33)))[1:, 0] > 0).all()


def test_a_planted_foot_stays_while_the_body_crouches():
    crouch = pose(Body=(0, 40), Head=(0, 10), Elbow=(0, 60), Hand=(0, 80), Knee=(40, 70))
    np.testing.assert_allclose(path("Foot", pose(), crouch), [(0, 100)] * 5, atol=1e-9)


def test_keys_are_kept_and_a_loop_returns_without_repeating():
    a, b = pose(), pose(Head=(30, 0))
    assert in_betweens(FIGURE, [a, b], 2)[::3] == [a, b]
    for keys in ([a, b], [a, b, pose()]):
        loop = in_betweens(FIGURE, keys, 2, loop=True)
        assert (len(loop), loop[::3]) == (6, [a, b])
        np.testing.assert_allclose(loop[5].points, loop[1].points)
    assert in_betweens(FIGURE, [a], 4) == [a]


def test_states_and_layers_step_half_way():
    other = replace(pose(), states=("smile",) * 6, layers=(2,) * 6)
    looks = [(p.states[0], p.layers[0]) for p in in_betweens(FIGURE, [pose(), other], 4)]
    assert looks == [("", 0)] * 3 + [("smile", 2)] * 3


def test_a_hand_rides_on_its_arm_until_it_hides():
    hand = path("Hand", pose(), pose(Elbow=(20, 0), Hand=HIDDEN))
    np.testing.assert_allclose(hand[2], [40 * np.sqrt(0.5)] * 2)
    assert np.isnan(hand[3:]).all()


@pytest.mark.parametrize("name", ["Body", "Elbow"])
def test_a_hidden_keypoint_does_not_hide_those_beyond_it(name):
    moved = pose(**{name: HIDDEN}).with_points(pose(**{name: HIDDEN}).points + np.array([8, 0]))
    np.testing.assert_allclose(path("Hand", pose(), moved), [(x, 40) for x in range(0, 9, 2)], atol=1e-9)


def test_turning_round_flips_at_once_rather_than_swinging_through_the_body():
    pointing = pose(Elbow=(20, 0), Hand=(40, 0))
    assert [p.mirrored for p in in_betweens(FIGURE, [pointing, pointing.flipped(4)], 3)] == [False] * 3 + [
        True
    ] * 2
    np.testing.assert_allclose(path("Hand", pointing, pointing.flipped(4))[:, 0], [40, 42, 44, -34, -32])


@pytest.mark.parametrize("between", [-1, 99_999])
def test_an_impossible_count_is_refused(between):
    with pytest.raises(CharacterGANError, match="must be between"):
        in_betweens(FIGURE, [pose(), pose(), pose()], between)


def test_ends_and_squash_are_blended_and_planted_feet_stay():
    last = pose(Hand=(20, 20)).with_end(3, 400, (4, 1)).squashed(1.44, 1 / 1.44, (0, 100))
    _, middle, _ = in_betweens(FIGURE, [replace(pose(), pinned=(2,)), last], 1)
    assert (middle.ends[0].turn, middle.ends[0].scale, middle.pinned) == (200, (2, 1), (2,))
    assert middle.squash == pytest.approx((1.2, 1 / 1.2))
    assert middle.points[5] == pytest.approx((0, 100))
    assert np.hypot(*(middle.points[3] - middle.points[2]) / middle.squash) == pytest.approx(20)


def test_a_loop_leads_back_from_a_key_that_differs_only_in_a_turn():
    assert len(in_betweens(FIGURE, [pose(), pose().with_end(3, 20)], 1, loop=True)) == 4
