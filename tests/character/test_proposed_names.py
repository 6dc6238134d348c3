from itertools import pairwise

import numpy as np
import pytest

from charactergan.character.proposing.landmarks import LANDMARKS
from charactergan.character.proposing.naming import SOFT, place_keypoints
from charactergan.character.templates import TEMPLATES
from charactergan.core.skeleton import Skeleton
from pretraining.labels.examples import HOMOLOGUES

AT = dict(zip((*LANDMARKS, *SOFT), np.random.default_rng(0).normal(size=(29, 2)) @ (1, 1j), strict=True))


def placed(*chains, near="right"):
    names = list(dict.fromkeys(name for chain in chains for name in chain.split()))
    numbers = [[names.index(name) for name in chain.split()] for chain in chains]
    bones = tuple(bone for chain in numbers for bone in pairwise(chain))
    skeleton = Skeleton(tuple(names), bones, (0,) * len(names), (("",),) * len(names))
    return dict(zip(names, place_keypoints(skeleton, AT, near), strict=True))


def between(start, end, share):
    return AT[start] + share * (AT[end] - AT[start])


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_template_gets_the_landmarks_that_it_taught(template):
    skeleton = TEMPLATES[template].skeleton
    for name, point in zip(skeleton.keypoints, place_keypoints(skeleton, AT, "right"), strict=True):
        assert point == pytest.approx(AT[HOMOLOGUES.get(name, name)]) or (
            name.endswith("Foot") and point == pytest.approx(between(*ends_of(name), 0.5))
        ), name


def ends_of(foot):
    side = foot.split("-")[0]
    return f"{side}-Foot", f"{side}-Toe"


@pytest.mark.parametrize(
    "arm",
    [
        "upper_arm.L forearm.L hand.L",
        "LeftArm LeftForeArm LeftHand",
        "l_arm_1 l_arm_2 l_arm_3",
        "FarShoulder FarElbow FarFist",
    ],
)
def test_a_limb_is_known_however_it_is_spelled(arm):
    points = placed("head neck chest hips", f"chest {arm}", "hips r_thigh r_shin r_foot r_toe")
    assert [points[name] for name in arm.split()] == [AT[f"Left-{k}"] for k in ("Shoulder", "Elbow", "Hand")]
    assert (points["hips"], points["r_foot"]) == (AT["Pelvis"], AT["Right-Foot"])


def test_the_near_side_gets_the_near_limb():
    points = placed("Head Torso Left-Elbow Left-Hand", "Torso Right-Elbow Right-Hand", near="left")
    assert (points["Left-Hand"], points["Right-Elbow"]) == (AT["Right-Hand"], AT["Left-Elbow"])


def test_limbs_with_no_side_take_one_each():
    points = placed("Head Hip KneeA FootA", "Hip KneeB FootB")
    assert {points["KneeA"], points["KneeB"]} == {AT["Right-Knee"], AT["Left-Knee"]}


def test_keypoints_of_unknown_names_lie_between_their_neighbours_or_apart_beyond_them():
    points = placed("Head Collar Torso Pelvis Tail1 Tail2 Tail3", "Head Bobble", "Head Pompom")
    assert points["Collar"] == pytest.approx(between("Head", "Torso", 0.5))
    assert points["Tail2"] == pytest.approx(between("Tail", "Tail-Tip", 0.5))
    assert 0.05 < abs(points["Bobble"] - points["Pompom"]) < 0.3


def test_a_weapon_starts_at_the_hand_that_holds_it():
    points = placed("Head Torso Left-Elbow Left-Hand Sword Sword-Tip")
    assert points["Sword"] == pytest.approx(between("Left-Hand", "Sword-Tip", 0.15))


def test_nothing_is_placed_where_most_names_say_nothing():
    assert np.isnan(list(placed("Head k1 k2 k3").values())).all()
