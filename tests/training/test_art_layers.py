from dataclasses import replace

import numpy as np
import pytest

from benchmarks import knight
from charactergan.character.character import ArtLayer, Character, Drawing
from charactergan.character.layered.plain_layers import cropped, flattened
from charactergan.core.canvas import Canvas, reframed
from charactergan.model.parts import find_parts
from charactergan.training.fitting.cels import find_cels
from charactergan.training.fitting.examples import examples_of
from charactergan.training.fitting.order_advice import order_advice
from tests.engine import decibels, picture, trained

SIZE = 112
CANVAS = Canvas(0, 0, SIZE, SIZE)
LIMBS = [{"Cape"}, {"Head"}, {"Neck"}] + [
    {f"{side}-{joint}" for joint in joints}
    for side in ("Left", "Right")
    for joints in (("Elbow", "Hand"), ("Knee", "Foot"))
]


@pytest.fixture(scope="module")
def character():
    stacks = [(pose, knight.draw_layers(pose, SIZE)) for pose in knight.random_poses(6, 0, SIZE)]
    drawings = (
        Drawing(f"{n}.png", flattened(layers, CANVAS), pose, art_layers=layers)
        for n, (pose, layers) in enumerate(stacks)
    )
    return Character(knight.SKELETON, tuple(drawings))


def relayered(character, change, only=range(6)):
    drawings = (
        replace(each, art_layers=tuple(change(each.art_layers))) if n in only else each
        for n, each in enumerate(character.drawings)
    )
    return replace(character, drawings=tuple(drawings))


class Apart:
    def __init__(self, character):
        self.examples = examples_of(character)
        parts = find_parts(character.skeleton, self.examples.points, self.examples.size)
        self.cels = find_cels(self.examples, parts)
        self.owners = np.array(character.skeleton.keypoints)[parts.owner]

    def groups(self, drawing):
        row = self.cels.of_part[drawing]
        return {frozenset(self.owners[row == cel].tolist()) for cel in row}

    def cel(self, drawing, keypoint):
        return self.cels.of_part[drawing, self.owners == keypoint][0]

    def area(self, drawing, keypoint):
        return self.cels.picture(self.cel(drawing, keypoint))[..., 3].sum() / 255


def test_layers_find_their_limbs_by_place_and_not_by_meaning(character):
    nameless = relayered(character, lambda layers: [replace(x, name=f"層{n}") for n, x in enumerate(layers)])
    copied = relayered(nameless, lambda layers: [replace(x, name=f"{x.name} copy 2") for x in layers], [1, 2])
    apart = Apart(copied)
    assert all(apart.groups(drawing) == set(map(frozenset, LIMBS)) for drawing in range(6))


def test_a_layer_that_has_another_name_in_one_pose_still_finds_its_limb(character):
    apart = Apart(relayered(character, lambda x: [x[0], replace(x[1], name="Layer 9"), *x[2:]], [0]))
    assert apart.area(0, "Left-Hand") == Apart(character).area(0, "Left-Hand")


def test_a_touch_of_paint_on_the_drawing_goes_to_the_part_under_it(character):
    first, *rest = character.drawings
    pixels, (x, y) = first.pixels.copy(), (first.pose.points[0] - 6).astype(int)
    pixels[y : y + 2, x : x + 2] = 0, 255, 0, 255
    apart = Apart(replace(character, drawings=(replace(first, pixels=pixels), *rest)))
    assert (apart.cels.picture(apart.cel(0, "Head")) == (0, 255, 0, 255)).all(2).sum() == 4


def test_a_mirrored_drawing_brings_its_layers_along(character):
    first, *rest = character.drawings
    layers = tuple(layer.flipped(SIZE) for layer in first.art_layers)
    mirrored = Drawing("0.png", first.pixels[:, ::-1].copy(), first.pose.flipped(SIZE / 2), art_layers=layers)
    straight, turned = Apart(character), Apart(replace(character, drawings=(mirrored, *rest)))
    np.testing.assert_array_equal(*(a.cels.picture(a.cel(0, "Left-Hand")) for a in (straight, turned)))


def test_a_pose_with_merged_layers_or_none_is_used_as_far_as_it_goes(character):
    def merged(layers):
        return [*layers[:2], cropped("near leg", flattened(layers[2:4], CANVAS), CANVAS), *layers[4:]]

    apart = Apart(relayered(relayered(character, merged, [0]), lambda layers: (), [1]))
    assert any(
        {"Left-Foot", "Right-Foot"} <= group and "Right-Hand" not in group for group in apart.groups(0)
    )
    assert [len(apart.groups(drawing)) for drawing in (1, 2)] == [1, len(LIMBS)]


def test_ink_over_flat_colour_tells_no_parts(character):
    def inked(layers):
        pixels = flattened(layers, CANVAS)
        return ArtLayer("flats", CANVAS, pixels), ArtLayer("ink", CANVAS, pixels * (pixels[..., :1] < 60))

    assert Apart(relayered(character, inked)).cels is None


def test_what_was_left_unpainted_under_an_arm_is_not_taken_for_a_hole(character):
    def cut(layers):
        arm = flattened(layers[-2:], CANVAS)[..., 3:] == 255
        return [cropped(x.name, reframed(x.pixels, x.box, CANVAS) * ~arm, CANVAS) for x in layers[:-2]] + [
            *layers[-2:]
        ]

    whole, holed = Apart(character), Apart(relayered(character, cut))
    coats = [apart.cels.picture(apart.cel(1, "Neck"))[..., 3] for apart in (whole, holed)]
    hole = (coats[0] == 255) & (coats[1] == 0)
    assert hole.sum() > 20
    assert (holed.cels.unknown(holed.cel(1, "Neck"))[hole, 3] == 255).all()


def test_a_thigh_that_is_labelled_in_front_stays_under_the_coat_and_is_pointed_out(character):
    layers = tuple(
        2 if name.startswith("Right") else n
        for name, n in zip(knight.SKELETON.keypoints, knight.SKELETON.layers, strict=True)
    )
    drawings = tuple(replace(each, pose=replace(each.pose, layers=layers)) for each in character.drawings)
    in_front = Character(replace(knight.SKELETON, layers=layers), drawings)
    assert Apart(in_front).area(0, "Right-Knee") < 0.8 * Apart(character).area(0, "Right-Knee")
    assert order_advice(character) == []
    assert order_advice(in_front) == [
        '"near leg" is painted behind "coat". To pose it so, put Right-Knee, Right-Foot in layer 1.'
    ]


def test_unseen_poses_come_out_better_from_layers(character):
    unseen = [
        (pose, flattened(knight.draw_layers(pose, SIZE), CANVAS)) for pose in knight.random_poses(6, 1, SIZE)
    ]
    flat, layered = (
        np.mean([decibels(picture(renderer, pose), true) for pose, true in unseen])
        for renderer in map(trained, (relayered(character, lambda layers: ()), character))
    )
    assert layered > flat + 0.5, (flat, layered)
