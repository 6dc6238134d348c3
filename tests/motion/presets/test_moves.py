from dataclasses import replace

import numpy as np
import pytest

from charactergan.core.plane import as_complex
from charactergan.core.pose_limits import check_transforms
from charactergan.errors import CharacterGANError
from charactergan.motion.presets.catalogue import MOVES, move_called
from charactergan.motion.presets.performing import RANGES, Style, perform
from tests.motion.presets.figures import CHARACTERS, drawn, figure, points_of, renamed

FIGURES = {name: figure(character) for name, character in CHARACTERS.items()}
EVERY_MOVE = [(name, move) for name, each in FIGURES.items() for move in MOVES[each.kind]]
WALKERS = ["pip", "stumps", "stilts", "no toes", "striding", "quadruped"]


def performed(name, move, fps=24, root_motion=False, **style):
    return perform(move_called(move, FIGURES[name].kind), FIGURES[name], fps, Style(**style), root_motion)


def tips(name):
    return [leg.chain[-1] if leg.toe is None else leg.toe for leg in FIGURES[name].legs]


def worst_slide(name, points):
    """From one frame to the next, of a toe that is on the ground in both."""
    slides = []
    for leg, tip in zip(FIGURES[name].legs, tips(name), strict=True):
        floor = -(leg.home + leg.to_tip).imag
        down = points[:, tip, 1] > floor - 0.03
        slides += np.abs(np.diff(points[:, tip, 0]))[down[1:] & down[:-1]].tolist()
    assert len(slides) > 1
    return max(slides)


def test_each_character_is_taken_for_its_kind():
    kinds = [each.kind for each in FIGURES.values()]
    assert kinds == ["biped_side"] * 6 + ["biped_front", "quadruped", "bird", "soft_body"]


@pytest.mark.parametrize(("name", "move"), EVERY_MOVE)
def test_a_move_moves_stays_above_the_ground_and_closes_or_comes_to_rest(name, move):
    clip, each = performed(name, move), FIGURES[name]
    points = points_of(clip)
    assert np.ptp(points, axis=0).max() > 0.01 * each.height
    assert points[..., 1].max() < -each.ground + 0.015 * each.height
    steps = np.linalg.norm(np.diff(points, axis=0), axis=2).max(axis=1)
    if clip.loop:
        assert np.linalg.norm(points[-1] - points[0], axis=1).max() < 1.3 * steps.max()
    elif move not in ("death", "splat"):
        body = [k for k in each.parents if k not in each.trailing]
        np.testing.assert_allclose(
            points[-1, body], performed(name, "attack").poses[0].points[body], atol=0.1
        )


@pytest.mark.parametrize("name", WALKERS)
@pytest.mark.parametrize("move", ["walk", "run"])
@pytest.mark.parametrize(
    "style", [{}, {"stride": 1.5, "bounce": 2, "lean": 20}, {"stride": 0.4, "speed": 0.7}]
)
def test_planted_feet_do_not_slide(name, move, style):
    travelling = performed(name, move, 60, root_motion=True, **style)
    assert worst_slide(name, points_of(travelling)) < 0.25
    on_the_spot = performed(name, move, 60, **style)
    way = points_of(travelling)[-1, 0, 0] - points_of(on_the_spot)[-1, 0, 0]
    assert way == pytest.approx(on_the_spot.ground_speed * (len(travelling.poses) - 1) / 60, abs=0.02)
    assert way > 0.3 * FIGURES[name].leg_length


@pytest.mark.parametrize("name", WALKERS)
def test_feet_step_and_never_shuffle_in_moves_that_are_made_standing(name):
    for move in MOVES[FIGURES[name].kind].keys() - {"walk", "run", "rise", "fall", "climb", "death"}:
        assert worst_slide(name, points_of(performed(name, move))) < 0.25, move


@pytest.mark.parametrize("name", WALKERS)
def test_a_footstep_is_an_event_on_the_frame_in_which_a_foot_lands(name):
    clip = performed(name, "walk", 30)
    assert [event for _, event in clip.events] == ["footstep"] * len(FIGURES[name].legs)
    ankles = points_of(clip)[:, [leg.chain[-1] for leg in FIGURES[name].legs], 0]
    for (frame, _), foremost in zip(
        clip.events, sorted((ankles.argmax(axis=0) + 3) % len(ankles)), strict=True
    ):
        assert abs(frame + 3 - foremost) <= 3


@pytest.mark.parametrize("name", ["pip", "stumps", "stilts", "quadruped"])
def test_bones_keep_their_lengths(name):
    ends = np.array(FIGURES[name].skeleton.bones).T
    lengths = np.abs(np.subtract(*as_complex(points_of(performed(name, "attack")))[:, ends].swapaxes(0, 1)))
    limbs = [
        bone
        for bone, (a, b) in enumerate(ends.T)
        if b not in FIGURES[name].spine and a not in FIGURES[name].spine
    ]
    assert np.ptp(lengths[:, limbs], axis=0).max() < 0.5


def test_a_foot_without_a_toe_is_turned_to_stay_flat():
    leg = FIGURES["no toes"].legs[1]
    pose = performed("no toes", "crouch").poses[0]
    knee, ankle = as_complex(pose.points[list(leg.chain[1:])])
    shin = np.degrees(np.angle((ankle - knee) / 1j))
    assert abs(shin) > 20
    assert pose.end_at(leg.chain[-1]).turn == pytest.approx(-shin, abs=4)


@pytest.mark.parametrize("fps", [10, 24, 60])
def test_a_weapon_swings_from_behind_and_is_out_in_front_at_the_hit(fps):
    each, clip = FIGURES["swordsman"], performed("swordsman", "attack", fps)
    hand, tip = (
        as_complex(points_of(clip)[:, each.skeleton.index_of(k)]) for k in ("Right-Hand", "Sword-Tip")
    )
    ((hit, event),) = clip.events
    assert event == "hit" and np.ptp(np.abs(tip - hand)) < 0.1
    assert (tip - hand)[:hit].real.min() < 0 and (tip - hand)[hit].real > 0.8 * abs(tip - hand)[0]


def test_a_tail_trails_as_the_body_falls():
    each, clip = FIGURES["pip"], performed("pip", "jump")
    base, tip = (as_complex(points_of(clip)[:, each.skeleton.index_of(k)]) for k in ("Tail", "Tail-Tip"))
    stiff = perform(move_called("jump", each.kind), replace(each, trailing=()), 24, Style())
    assert np.abs(points_of(stiff) - points_of(clip))[:, each.skeleton.index_of("Tail-Tip")].max() > 10
    assert np.ptp(np.angle(base - tip)) > 0.5


@pytest.mark.parametrize("name", ["stilts", "quadruped"])
@pytest.mark.parametrize(
    "name_of",
    [
        lambda _, name: (
            name.replace("Right-", "").lower() + ".R" if "Right" in name else name.replace("Left-", "l_")
        ),
        lambda _, name: name.replace("Right", "Front").replace("Left", "Back"),
        lambda index, _: f"punkt {index}",
    ],
)
def test_names_do_not_matter(name, name_of):
    other = figure(renamed(CHARACTERS[name], name_of))
    clip = perform(move_called("walk", other.kind), other, 24, Style())
    feet = tips(name)
    np.testing.assert_allclose(
        points_of(clip)[:, feet], points_of(performed(name, "walk"))[:, feet], atol=0.1
    )


@pytest.mark.parametrize("name", ["pip", "no toes", "quadruped", "slime"])
def test_a_character_that_is_drawn_facing_left_moves_as_the_mirror_image(name):
    skeleton, pose = CHARACTERS[name]
    character = renamed(
        (skeleton, pose.with_points(pose.points * (-1, 1))),
        lambda _, label: label.replace("Left", "x").replace("Right", "Left").replace("x-", "Right-"),
    )
    left = figure(character)
    clip, right = perform(move_called("attack", left.kind), left, 24, Style()), performed(name, "attack")
    np.testing.assert_allclose(points_of(clip) * (-1, 1), points_of(right), atol=0.02)
    assert [-end.turn for end in clip.poses[9].ends] == [end.turn for end in right.poses[9].ends]


def test_each_slider_changes_what_it_says():
    skeleton, usual = FIGURES["pip"].skeleton, points_of(performed("pip", "walk"))
    for slider, keypoint, axis in (
        ("stride", "Left-Toe", 0),
        ("bounce", "Torso", 1),
        ("energy", "Left-Hand", 0),
    ):
        less = points_of(performed("pip", "walk", **{slider: 0.5}))
        assert np.ptp(less[:, skeleton.index_of(keypoint), axis]) < 0.85 * np.ptp(
            usual[:, skeleton.index_of(keypoint), axis]
        )
    assert len(performed("pip", "walk", speed=2).poses) == len(usual) / 2
    head = skeleton.index_of("Head")
    assert (points_of(performed("pip", "walk", lean=10))[:, head, 0] > usual[:, head, 0] + 5).all()


@pytest.mark.parametrize("extreme", [0, 1])
def test_every_move_gives_valid_poses_at_the_sliders_ends(extreme):
    for name, move in EVERY_MOVE[::3]:
        clip = performed(name, move, 6, **{slider: ends[extreme] for slider, ends in RANGES.items()})
        assert np.isfinite(points_of(clip)).all()
        assert all(0 <= frame < len(clip.poses) for frame, _ in clip.events)
        for pose in clip.poses:
            check_transforms(pose, FIGURES[name].skeleton)


def test_an_unknown_move_lists_the_known_ones():
    with pytest.raises(CharacterGANError, match=r"soft body.*idle, hop"):
        move_called("climb", "soft_body")


@pytest.mark.parametrize(("name", "move"), [("stumps", "jump"), ("stilts", "death"), ("quadruped", "death")])
def test_a_limb_that_meets_the_ground_does_not_jump_to_its_other_side(name, move):
    steps = np.diff(points_of(performed(name, move, 480)), axis=0)
    assert np.abs(steps).max() < 0.06 * FIGURES[name].height


def test_knees_that_are_drawn_a_little_past_straight_do_not_turn_a_character_round():
    skeleton, pose = CHARACTERS["no toes"]
    points = pose.points.copy()
    points[[skeleton.index_of("Left-Knee"), skeleton.index_of("Right-Knee")], 0] -= 6
    assert figure((skeleton, pose.with_points(points))).direction == 1


def test_a_leg_that_is_drawn_shorter_gives_no_limp():
    skeleton, pose = CHARACTERS["striding"]
    points = pose.points.copy()
    points[[skeleton.index_of(f"Left-{joint}") for joint in ("Foot", "Toe")]] += (6, -14)
    uneven = figure((skeleton, pose.with_points(points)))
    heights = points_of(perform(move_called("walk", uneven.kind), uneven, 24, Style()))[
        :, uneven.hind, 1
    ].mean(1)
    assert np.abs(heights[:12] - heights[12:]).max() < 0.05 * uneven.leg_length


def test_a_character_with_one_leg_takes_every_move():
    points = {
        "Head": (0, 0),
        "Body": (0, 40),
        "Left-Hip": (0, 60),
        "Left-Knee": (4, 90),
        "Left-Foot": (0, 120),
    }
    hopper = figure(drawn(points, " ".join(points)))
    for move in MOVES[hopper.kind].values():
        assert np.isfinite(points_of(perform(move, hopper, 12, Style()))).all()
