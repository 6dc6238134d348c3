"""Whatever skeleton and pictures pass `check`, training ends in a puppet that draws."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from charactergan.character.character import ArtLayer, Character, Drawing, Hint
from charactergan.core.canvas import Canvas
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.model.model_file import load_model, save_model
from charactergan.rendering.renderer import Renderer
from charactergan.training.loop import train

WORDS = ("Head", "Neck", "Hand", "Knee", "Elbow", "Hip", "Foot", "Eye", "Tail", "Spot")


def odd_character(seed):
    random = np.random.default_rng(seed)
    count, side = random.integers(2, 14), random.choice([6, 20, 48, 90])
    names = random.permutation([f"{prefix}{word}" for prefix in ("", "Left-", "Right-") for word in WORDS])[
        :count
    ]
    bones = {(random.integers(max(k - random.integers(1, 6), 0), k), k) for k in range(1, count)}
    bones |= {(0, count - 1)} if random.random() < 0.2 else set()  # a loop
    states = tuple(("", "other") if random.random() < 0.1 else ("",) for _ in names)
    layers = tuple(random.integers(3, size=count).tolist())
    skeleton = Skeleton(
        tuple(names.tolist()), tuple((int(a), int(b)) for a, b in sorted(bones)), layers, states
    )
    first, colours = (
        random.uniform(0, side, (count, 2)).round(),
        random.integers(256, size=(count, 3)).tolist(),
    )
    first[-1] = first[0] if count > 2 and random.random() < 0.2 else first[-1]  # two on one spot
    line, width, drawings = random.choice([cv2.LINE_8, cv2.LINE_AA]), random.integers(1, side // 4 + 2), []
    has_layers, opacity = random.random() < 0.3, int(random.choice([255, 255, 255, 90]))
    for number in range(random.integers(2 if any(len(each) > 1 for each in states) else 1, 4)):
        points = first + random.normal(0, side / 10 * number, first.shape).round()
        pixels, art = np.zeros((side, side, 4), np.uint8), []
        pixels[side // 2, side // 2] = opacity
        for a, b in skeleton.bones:
            for target in (pixels, layer := np.zeros_like(pixels)):
                cv2.line(
                    target, points[a].astype(int), points[b].astype(int), (*colours[b], opacity), width, line
                )
            art += [ArtLayer(str(b), Canvas.of(layer), layer)] * has_layers
        points[random.integers(count)] += np.nan if number and count > 2 and random.random() < 0.3 else 0
        pose = replace(Pose.of(skeleton, points), states=tuple(each[number % len(each)] for each in states))
        spots = random.uniform(0, side, (random.integers(3), 2)) @ (1, 1j)
        hints = tuple(Hint(random.choice([*names, "Hat", "Bag"]), spot) for spot in spots)
        drawings.append(Drawing(f"{number}.png", pixels, pose, art_layers=tuple(art), hints=hints))
    return Character(skeleton, tuple(drawings))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(20))
def test_an_odd_character_trains_saves_and_draws(seed, tmp_path):
    character = odd_character(seed)
    save_model(tmp_path / "odd.safetensors", train(character, None))
    renderer, random = Renderer(load_model(tmp_path / "odd.safetensors")), np.random.default_rng(seed)
    assert renderer.render(character.drawings[0].pose).pixels.any()
    for spread in (0, 5, 200):
        frame = renderer.render(
            renderer.info.rest.with_points(random.normal(10, spread, renderer.info.rest.points.shape))
        )
        assert max(frame.box.width, frame.box.height) < 3000
