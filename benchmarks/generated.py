"""Blemish in far poses from one standing drawing, on generated figures that no network was trained on."""

import numpy as np

from charactergan.character.character import Character, Drawing
from charactergan.core.canvas import Canvas
from charactergan.rendering.renderer import Renderer
from charactergan.training.loop import train
from charactergan.training.metrics import blemish
from pretraining.characters.figures import Figure

FIRST_SEED = 2_000_000  # no setting was chosen on these either
SIZE, POSES, BOLDNESS = 150, 3, 0.8


def measure(figure: Figure) -> float:
    first, skeleton = figure.drawing(0, 0, SIZE), figure.skeleton
    renderer = Renderer(
        train(Character(skeleton, (Drawing("stand.png", first.pixels, first.pose(skeleton)),)), None)
    )
    truths = [figure.drawing(number + 1, BOLDNESS, SIZE) for number in range(POSES)]
    return float(
        np.mean(
            [blemish(renderer.render(t.pose(skeleton)).on(Canvas.of(t.pixels)), t.pixels) for t in truths]
        )
    )
