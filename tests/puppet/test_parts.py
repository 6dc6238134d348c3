"""One drawing, cut into parts and made whole."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from charactergan.character.character import Character, Hint
from charactergan.character.templates import TEMPLATES
from charactergan.core.alpha import faded
from charactergan.core.masks import distance_to
from charactergan.core.plane import as_complex
from charactergan.puppet.fit.analysis import analyse
from charactergan.puppet.fit.estimate import MOST_SAMPLES
from charactergan.puppet.fit.examples import examples_of
from charactergan.puppet.fit.parts import find_parts
from charactergan.training.metrics import blemish
from tests.engine import decibels, picture, trained
from tests.puppet.figures import (
    COAT,
    DOLL,
    HAT,
    HOSE,
    INK,
    REST,
    SLEEVE,
    doll,
    paint,
    pieces,
    share_of,
    turned,
)

FAR = turned(
    REST, Right_Shoulder=120, Left_Shoulder=-80, Left_Elbow=-50, Right_Hip=-60, Right_Knee=70, Neck=15
)


def parts_of(character):
    return {layer.name: layer.pixels for layer in analyse(examples_of(character)).pictures(0)}


@pytest.fixture(scope="module")
def parts():
    return parts_of(doll(REST))


@pytest.mark.parametrize(
    ("template", "count"),
    [("biped_side", 6), ("biped_front", 6), ("quadruped", 7), ("bird", 7), ("soft_body", 1)],
)
def test_each_template_has_a_part_for_its_trunk_its_head_and_each_limb(template, count):
    skeleton, points = TEMPLATES[template].skeleton, as_complex(TEMPLATES[template].points)
    found = find_parts(skeleton, points * 2, np.full(len(points), 0.2))
    assert len(found) == count
    assert [part.kind for part in found].count("head") == (count > 1)
    assert {k for part in found for k in part.keypoints} == set(range(len(points)))


def test_limbs_called_far_and_near_are_twins_like_those_called_left_and_right():
    sided, points = TEMPLATES["biped_side"].skeleton, 2 * as_complex(TEMPLATES["biped_side"].points)
    names = tuple(name.replace("Left", "Far").replace("Right", "Near") for name in sided.keypoints)
    ours, theirs = (
        [replace(part, name="") for part in find_parts(skeleton, points, np.full(len(points), 0.2))]
        for skeleton in (replace(sided, keypoints=names), sided)
    )
    assert ours == theirs


def test_no_part_carries_a_scrap_of_another(parts):
    own = {"Trunk": COAT, "Right-Arm": SLEEVE, "Left-Arm": SLEEVE, "Right-Leg": HOSE, "Left-Leg": HOSE}
    for name, colour in own.items():
        assert pieces(parts[name]) == 1
        assert all(share_of(other, parts[name]) < 0.01 for other in set(own.values()) - {colour}), name


def test_the_coat_is_whole_under_the_arm_and_a_hidden_arm_is_its_twins_size(parts):
    coat = (parts["Trunk"][..., 3] > 127).astype(np.uint8)
    assert coat.sum() > 0.9 * cv2.contourArea(cv2.convexHull(cv2.findNonZero(coat)))
    assert parts["Left-Arm"][..., 3].sum() == pytest.approx(float(parts["Right-Arm"][..., 3].sum()), rel=0.12)


@pytest.mark.parametrize("name", ["Left-Arm", "Right-Leg", "Trunk"])
def test_an_outline_is_closed_where_it_was_hidden(parts, name):
    rim = distance_to(parts[name][..., 3] < 128) == 1
    assert np.mean(np.abs(parts[name][rim, :3].astype(int) - INK).max(1) < 90) > 0.9


def test_one_drawing_gives_itself_back_and_a_clean_far_pose():
    renderer = trained(doll(REST))
    assert decibels(picture(renderer, REST), paint(REST)) > 40
    assert blemish(picture(renderer, FAR), paint(FAR)) < 2.5


def test_the_drawing_overrules_the_skeletons_layers_but_not_a_stated_one():
    renderer, kick = trained(doll(REST)), turned(REST, Right_Hip=-90)
    knee = renderer.info.skeleton.index_of("Right-Knee")
    assert share_of(COAT, picture(renderer, kick)[120:124, 100:112]) == 1
    assert share_of(HOSE, picture(renderer, replace(kick, pinned=(knee,)))[120:124, 100:112]) == 1


def with_hints(character, *hints):
    return replace(
        character, drawings=(replace(character.drawings[0], hints=tuple(Hint(*h) for h in hints)),)
    )


def test_hints_overrule_the_cut_and_a_hip_stands_for_its_leg(parts):
    hem = [("Right-Hip", x + y * 1j) for x in (86, 92) for y in (124, 130, 136)]
    assert (
        share_of(COAT, parts_of(with_hints(doll(REST), *hem))["Right-Leg"])
        > 0.1
        > share_of(COAT, parts["Right-Leg"])
    )


def test_a_new_name_is_a_part_of_its_own_that_rides_on_the_nearest():
    character = with_hints(doll(REST, hat=True), *(("Hat", x + 20j) for x in (80, 100, 120)))
    found = parts_of(character)
    assert share_of(HAT, found["Hat"]) > 0.6
    assert share_of(HAT, found["Head"]) < 0.01
    assert blemish(picture(trained(character), FAR), paint(FAR, hat=True)) < 2.5


def test_a_cape_with_no_keypoint_is_a_part_behind_all_and_on_no_limb(parts):
    character = doll(REST, cape=True)
    found, stride = parts_of(character), turned(FAR, Left_Hip=45)
    assert "Behind" not in parts
    assert share_of(HAT, found.pop("Behind")) > 0.7
    assert all(share_of(HAT, pixels) < 0.02 for pixels in found.values())
    assert blemish(picture(trained(character), stride), paint(stride, cape=True)) < 5


def test_a_cape_takes_the_artists_name_or_goes_to_the_trunk_as_told():
    spots = (55 + 150j, 65 + 158j, 72 + 150j, 58 + 143j)
    named, told = (
        parts_of(with_hints(doll(REST, cape=True), *((label, spot) for spot in spots)))
        for label in ("Cape", "Trunk")
    )
    assert "Behind" not in named
    assert share_of(HAT, named["Cape"]) > 0.7
    assert share_of(HAT, told["Trunk"]) > 0.1


def test_a_speck_far_from_a_small_figure_does_not_enlarge_the_networks_input():
    (drawing,) = doll(REST).drawings
    pixels = np.pad(drawing.pixels, ((0, 0), (0, 1800), (0, 0)))
    pixels[100:103, -4:-1] = 255
    analysis = analyse(examples_of(Character(DOLL, (replace(drawing, pixels=pixels),))))
    assert analysis.estimate(0).logits.shape[-1] <= MOST_SAMPLES


def test_a_ghost_is_as_see_through_where_its_parts_overlap_as_elsewhere():
    (drawing,) = doll(REST).drawings
    renderer = trained(Character(DOLL, (replace(drawing, pixels=faded(drawing.pixels, 0.4)),)))
    assert decibels(picture(renderer, FAR), faded(paint(FAR), 0.4)) > 33
    assert picture(renderer, FAR)[..., 3].max() == 102
