from dataclasses import replace

import numpy as np
import pytest

from benchmarks import knight
from charactergan.character.character import ArtLayer, Character, Drawing
from charactergan.character.layered.plain_layers import cropped, flattened
from charactergan.core.canvas import Canvas, reframed
from charactergan.puppet.fit.analysis import analyse
from charactergan.puppet.fit.examples import examples_of
from charactergan.training.metrics import blemish
from tests.engine import picture, trained

SIZE = 112
CANVAS = Canvas(0, 0, SIZE, SIZE)
PARTS = {
    "cape": "Cape",
    "coat": "Trunk",
    "near leg": "Right-Leg",
    "far leg": "Left-Leg",
    "near arm": "Right-Arm",
}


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


def true_owners(character, drawing):
    """By the names of the knight's layers."""
    examples = examples_of(character)
    names = np.full(examples.pictures[drawing].shape[:2], "", object)
    for layer in examples.art_layers[drawing]:
        names[reframed(layer.pixels, layer.box, Canvas.of(names))[..., 3] > 127] = layer.name
    return names


def agreement(character, changed=None, drawing=0):
    """The least share of any of the knight's layers that goes to its own part."""
    analysis, names = analyse(examples_of(changed or character)), true_owners(character, drawing)
    found = np.array([part.name for part in analysis.anatomy.parts])[analysis.fine_owners(drawing)]
    return min(
        np.mean(found[names == name] == part) for name, part in PARTS.items() if (names == name).sum() > 20
    )


def test_layers_find_their_parts_by_place_and_not_by_meaning(character):
    nameless = relayered(character, lambda layers: [replace(x, name=f"層{n}") for n, x in enumerate(layers)])
    copied = relayered(nameless, lambda layers: [replace(x, name=f"{x.name} copy 2") for x in layers], [1, 2])
    assert agreement(character, relayered(character, lambda layers: ())) < 0.8
    assert all(agreement(character, copied, drawing) > 0.95 for drawing in (0, 1))


def test_a_mirrored_drawing_brings_its_layers_along(character):
    first, *rest = character.drawings
    layers = tuple(layer.flipped(SIZE) for layer in first.art_layers)
    mirrored = Drawing("0.png", first.pixels[:, ::-1].copy(), first.pose.flipped(SIZE / 2), art_layers=layers)
    assert agreement(character, replace(character, drawings=(mirrored, *rest))) > 0.95


def test_a_cape_with_no_keypoint_rides_on_the_trunk_and_stays_behind_the_limbs(character):
    bare = replace(knight.SKELETON, **without_keypoint(knight.SKELETON, "Cape"))
    drawing = character.drawings[0]
    one = Character(bare, (replace(drawing, pose=drawing.pose.carried_over(knight.SKELETON, bare)),))
    analysis = analyse(examples_of(one))
    cape = analysis.anatomy.parts[-1]
    assert (cape.name, cape.kind, cape.parent) == ("cape", "rider", 0)
    assert analysis.depths(0).argmin() == len(analysis.anatomy.parts) - 1
    assert (
        analysis.fine_owners(0)[true_owners(one, 0) == "cape"] == analysis.depths(0).argmin()
    ).mean() > 0.95


def without_keypoint(skeleton, name):
    kept = [k for k, label in enumerate(skeleton.keypoints) if label != name]
    fields = {
        field: tuple(getattr(skeleton, field)[k] for k in kept) for field in ("keypoints", "layers", "states")
    }
    return fields | {
        "bones": tuple((kept.index(a), kept.index(b)) for a, b in skeleton.bones if {a, b} <= set(kept))
    }


def test_ink_over_flat_colour_tells_no_parts(character):
    def inked(layers):
        pixels = flattened(layers, CANVAS)
        return ArtLayer("flats", CANVAS, pixels), ArtLayer("ink", CANVAS, pixels * (pixels[..., :1] < 60))

    assert analyse(examples_of(relayered(character, inked))).match is None


def test_a_leg_that_is_labelled_in_front_stays_under_the_coat(character):
    layers = tuple(
        2 if name.startswith("Right") else n
        for name, n in zip(knight.SKELETON.keypoints, knight.SKELETON.layers, strict=True)
    )
    drawings = tuple(replace(each, pose=replace(each.pose, layers=layers)) for each in character.drawings)
    analysis = analyse(examples_of(Character(replace(knight.SKELETON, layers=layers), drawings)))
    depths = dict(zip((part.name for part in analysis.anatomy.parts), analysis.depths(0), strict=True))
    assert depths["Left-Leg"] < depths["Right-Leg"] < depths["Trunk"] < depths["Right-Arm"]


def cut_off(layers):
    """As an artist paints who leaves out what does not show."""
    covers = [flattened(layers[number + 1 :], CANVAS)[..., 3:] == 255 for number in range(len(layers))]
    pieces = (
        cropped(x.name, reframed(x.pixels, x.box, CANVAS) * ~c, CANVAS)
        for x, c in zip(layers, covers, strict=True)
    )
    return [piece for piece in pieces if piece]


def merged(layers):
    return [*layers[:2], cropped("near leg", flattened(layers[2:4], CANVAS), CANVAS), *layers[4:]]


@pytest.mark.parametrize("count", [1, 4])
def test_unseen_poses_come_out_better_from_layers_however_they_are_kept(character, count):
    unseen = [
        (pose, flattened(knight.draw_layers(pose, SIZE), CANVAS)) for pose in knight.random_poses(6, 1, SIZE)
    ]
    character = replace(character, drawings=character.drawings[:count])

    def score(change):
        renderer = trained(relayered(character, change))
        return np.mean([blemish(picture(renderer, pose), true) for pose, true in unseen])

    flat, *layered = map(score, (lambda layers: (), tuple, cut_off, merged))
    assert layered[0] < 0.7 * flat, (flat, layered)
    assert layered[2] < flat, (flat, layered)
    assert layered[1] < 1.1 * flat, (flat, layered)  # hidden paint is then the same guess
