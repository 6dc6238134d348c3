from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError
from charactergan.motion.capture import MotionSettings
from charactergan.motion.matching import match_joints
from charactergan.motion.retarget import retarget
from samples.draw_pip import SKELETON, drawn_poses
from tests.motion.performer import STRIDE_SECONDS, walk
from tests.motion.presets.figures import CHARACTERS

DRAWN = list(drawn_poses().values())
HEIGHT = np.ptp(DRAWN[0].points[:, 1])
LEFT, RIGHT, TORSO = (SKELETON.keypoints.index(name) for name in ("Left-Foot", "Right-Foot", "Torso"))
TOES = [SKELETON.keypoints.index(f"{side}-Toe") for side in ("Left", "Right")]


def driven(motion, skeleton=SKELETON, drawn=DRAWN, table=None, **settings):
    table = match_joints(skeleton, motion) | (table or {})
    poses = retarget(motion, table, skeleton, drawn[0], drawn, MotionSettings(**settings))
    assert {pose.layers for pose in poses} == {drawn[0].layers}  # near limbs stay near
    return np.array([pose.points for pose in poses])


def character(points, chains):
    names = list(points)
    bones = {(names.index(a), names.index(b)) for chain in chains for a, b in pairwise(chain)}
    skeleton = Skeleton(tuple(names), tuple(sorted(bones)), (0,) * len(names), (("",),) * len(names))
    return skeleton, [Pose.of(skeleton, list(points.values()))]


def worst_slide(points, feet):
    """Of any foot, during any stretch that it spends on the ground."""
    floor, slides = points[:, feet, 1].max(), []
    for foot in feet:
        down = np.flatnonzero(points[:, foot, 1] > floor - 0.5)
        slides += [
            np.ptp(points[run, foot, 0]) for run in np.split(down, np.flatnonzero(np.diff(down) > 1) + 1)
        ]
    assert len(slides) >= 3 * len(feet)
    return max(slides)


def test_the_legs_alternate_on_the_ground_and_the_character_stays_in_place():
    points = driven(walk())
    assert len(points) == 4 * 24 + 1
    apart = points[:, LEFT, 0] - points[:, RIGHT, 0]
    assert np.count_nonzero(np.diff(np.sign(apart - apart.mean()))) == round(2 * 4 / STRIDE_SECONDS)
    assert np.ptp(points[:, TORSO, 0]) < 0.15 * HEIGHT
    ground = np.median([pose.points[TOES, 1].max() for pose in DRAWN])
    np.testing.assert_allclose(points[:, TOES, 1].max(axis=1), ground, atol=0.01 * HEIGHT)


def test_bones_keep_the_characters_lengths():
    points = driven(walk(), root_motion=True)
    for a, b in SKELETON.bones:
        drawn = [np.linalg.norm(pose.points[a] - pose.points[b]) for pose in DRAWN]
        lengths = np.linalg.norm(points[:, a] - points[:, b], axis=1)
        assert np.ptp(lengths) < 0.1
        assert min(drawn) - 0.1 < lengths[0] < max(drawn) + 0.1


@pytest.mark.parametrize("on_the_spot", [False, True])
@pytest.mark.parametrize("fps", [12, 24, 60])
def test_with_root_motion_it_walks_forwards_and_planted_feet_do_not_slide(on_the_spot, fps):
    points = driven(walk(on_the_spot=on_the_spot), root_motion=True, fps=fps)
    assert points[-1, TORSO, 0] - points[0, TORSO, 0] > HEIGHT
    assert worst_slide(points, TOES) < 0.01 * HEIGHT


def test_feet_stay_planted_when_the_table_gives_the_toes_no_joint():
    points = driven(walk(), table={"Left-Toe": "", "Right-Toe": ""}, root_motion=True)
    assert points[-1, TORSO, 0] - points[0, TORSO, 0] > HEIGHT
    assert worst_slide(points, TOES) < 0.02 * HEIGHT


@pytest.mark.parametrize("slope", [0.3, -0.3, 0.08])
def test_on_stairs_it_stays_in_place_and_loops_or_with_root_motion_climbs_on_planted_feet(slope):
    stairs, level = walk(6, slope=slope), driven(walk())
    for points in (driven(stairs), driven(stairs, loop=True)):
        assert np.abs(points[:, TORSO, 1] - level[:, TORSO, 1].mean()).max() < 0.12 * HEIGHT
    points = driven(stairs, root_motion=True)
    forwards, down = points[-1, TORSO] - points[0, TORSO]
    assert -down / forwards == pytest.approx(slope, rel=0.3)
    speeds = np.linalg.norm(np.diff(points[:, TOES], axis=0), axis=-1)
    assert (speeds.min(axis=1) < 0.003 * HEIGHT).mean() > 0.9


@pytest.mark.parametrize("frames", [slice(None), slice(85), slice(85, None)])
def test_a_jump_is_no_climb_even_if_the_clip_begins_or_ends_in_the_air(frames):
    standing, seconds = walk(0), np.arange(180) / 60 - 1.4
    jump = standing.positions + (80 - 490 * seconds**2).clip(0)[:, None, None] * (0, 1, 0)
    assert np.ptp(driven(replace(standing, positions=jump[frames]))[:, TORSO, 1]) > 0.25 * HEIGHT


def test_axes_units_heading_rate_and_a_leading_t_pose_change_nothing():
    expected = driven(walk())
    other = walk(heading=2.0, fps=120)
    z_up_metres = other.positions[..., [0, 2, 1]] * (0.01, -0.01, 0.01) + 7
    with_reference_pose = np.concatenate([z_up_metres[:1] + 3, z_up_metres])
    np.testing.assert_allclose(
        driven(replace(other, positions=with_reference_pose)), expected, atol=0.01 * HEIGHT
    )


def test_a_character_drawn_facing_left_walks_left():
    flipped = [replace(pose.flipped(256), mirrored=False) for pose in DRAWN]
    right, left = (driven(walk(), drawn=drawn, root_motion=True) for drawn in (DRAWN, flipped))
    np.testing.assert_allclose(left * (-1, 1) + (512, 0), right, atol=0.05)


def test_arms_raised_towards_the_camera_swing_out_and_do_not_flip():
    points = driven(walk(arms_out=True))
    hand, shoulder = (SKELETON.keypoints.index(f"Right-{part}") for part in ("Hand", "Shoulder"))
    angles = np.degrees(np.unwrap(np.arctan2(*(points[:, hand] - points[:, shoulder]).T)))
    assert np.ptp(angles) > 140
    assert np.abs(np.diff(angles)).max() < 25


def test_a_character_drawn_from_the_front_is_driven_from_the_front():
    # It has no shoulders, hips or toes, either.
    points = {"Body": (0, 0), "Head": (0, -50)}
    for side, x in (("L", 1), ("R", -1)):
        points |= {f"elbow.{side}": (30 * x, -5), f"hand.{side}": (55 * x, 0)}
        points |= {f"knee.{side}": (12 * x, 45), f"foot.{side}": (14 * x, 90)}
    chains = [("Body", "Head")] + [
        ("Body", f"{a}.{s}", f"{b}.{s}") for s in "LR" for a, b in (("elbow", "hand"), ("knee", "foot"))
    ]
    skeleton, drawn = character(points, chains)
    result = driven(walk(arms_out=True), skeleton, drawn, root_motion=True)
    assert np.ptp(result[:, 0, 0]) < 0.1 * 140  # of its height: it walks towards us
    assert (result[:, skeleton.keypoints.index("hand.L"), 0] > result[:, 0, 0]).all()


def test_a_loop_is_one_stride_with_no_jump_at_its_seam():
    drifting = walk()
    drifting.positions[:, drifting.joints.index("LeftHand"), 2] += np.linspace(0, 20, len(drifting.positions))
    points = driven(drifting, loop=True)
    assert len(points) == round(STRIDE_SECONDS * 24)
    jerks = np.abs(np.roll(points, 1, 0) - 2 * points + np.roll(points, -1, 0)).max(axis=(1, 2))
    assert jerks[[0, -1]].max() <= 1.2 * jerks[1:-1].max()
    assert np.abs(points[0] - points[-1]).max() > 1


def test_a_motion_that_never_repeats_has_no_loop():
    with pytest.raises(CharacterGANError, match="does not repeat"):
        driven(walk(seconds=0.6), loop=True)


def test_a_single_frame_gives_a_single_pose():
    assert np.isfinite(driven(walk(seconds=0))).sum() == 2 * len(SKELETON.keypoints)


def test_a_quadruped_walks_through_the_table():
    biped = walk()
    legs = [index for index, name in enumerate(biped.joints) if name.endswith(("Leg", "Foot"))]
    names = [f"{end} {biped.joints[index]}" for end in ("fore", "hind") for index in legs]
    positions = np.hstack([biped.positions[:, legs] + (0, 0, 120), biped.positions[:, legs]])
    motion = replace(biped, joints=tuple(names), parents=(None,) * len(names), positions=positions)
    points, chains, table = {"Back": (100, 50), "Nose": (20, 10)}, [("Back", "Nose")], {}
    for end, x in (("fore", 60), ("hind", 140)):
        for side in ("Left", "Right"):
            chain = [f"{side} {end} {part}" for part in ("top", "middle", "paw")]
            points |= {name: (x, 60 + 30 * depth) for depth, name in enumerate(chain)}
            table |= {
                name: f"{end} {side}{joint}"
                for name, joint in zip(chain, ("UpLeg", "Leg", "Foot"), strict=True)
            }
            chains.append(("Back", *chain))
    skeleton, drawn = character(points, chains)
    with pytest.raises(CharacterGANError, match="joint table"):
        driven(motion, skeleton, drawn)
    result = driven(motion, skeleton, drawn, table, root_motion=True)
    assert result[-1, 0, 0] < result[0, 0, 0] - 200  # its nose is on the left
    assert np.abs(result[:, 1] - result[:, 0] - (-80, -40)).max() < 1  # and its back stays level
    assert worst_slide(result, [index for index, name in enumerate(points) if name.endswith("paw")]) < 1


def test_joints_in_one_place_do_not_fling_the_head_about():
    motion = walk()  # in CMU's clips the neck begins where the chest does
    positions = motion.positions.copy()
    positions[:, motion.joints.index("Neck")] = positions[:, motion.joints.index("Spine1")]
    rounded = positions + np.random.default_rng(0).normal(0, 1e-5, positions.shape)
    exact, noisy = (driven(replace(motion, positions=each)) for each in (positions, rounded))
    np.testing.assert_allclose(noisy, exact, atol=0.5)


@pytest.mark.parametrize("loop", [False, True])
def test_a_persons_walk_moves_all_four_legs_of_a_quadruped_and_keeps_its_back_level(loop):
    skeleton, pose = CHARACTERS["quadruped"]
    points = driven(walk(), skeleton, [pose], loop=loop)
    feet = [
        skeleton.index_of(f"{side}-{end}-Foot") for end in ("Front", "Hind") for side in ("Left", "Right")
    ]
    assert (np.ptp(points[:, feet, 0], axis=0) > 50).all()
    assert np.corrcoef(points[:, feet[0], 0], points[:, feet[3], 0])[0, 1] > 0.95
    back = points[:, skeleton.index_of("Chest")] - points[:, skeleton.index_of("Pelvis")]
    assert np.abs(np.degrees(np.arctan2(back[:, 1], back[:, 0]))).max() < 8
    assert worst_slide(driven(walk(), skeleton, [pose], root_motion=True), feet[:1]) < 4


@pytest.mark.parametrize("way", [1, -1])
def test_a_bird_walks_towards_its_beak_though_its_legs_bend_backwards(way):
    skeleton, pose = CHARACTERS["bird"]
    result = driven(walk(), skeleton, [pose.with_points(pose.points * (way, 1))], root_motion=True)
    assert way * (result[-1, 0, 0] - result[0, 0, 0]) > 100
