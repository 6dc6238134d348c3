"""Small real characters and models for the engine's tests."""

from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from charactergan.character.character import Character, Drawing
from charactergan.rendering.renderer import Renderer
from charactergan.training.loop import train
from charactergan.training.metrics import on_white, psnr
from charactergan.training.settings import PRESETS, TrainingSettings
from samples.draw_pip import SKELETON, draw

SAMPLES = Path(__file__).parents[1] / "samples"
SIZE = 112


def character_of(poses, paint=lambda pose: draw(pose, SIZE), skeleton=SKELETON):
    return Character(skeleton, tuple(Drawing(name, paint(pose), pose) for name, pose in poses.items()))


def presets_with(name="default", **changes):
    return patch.dict(PRESETS, {name: replace(PRESETS[name], **changes)})


def trained(character, output=None, steps=4, **settings):
    """The whole fit of a puppet, but only a few steps of a generator."""
    with presets_with(steps=steps):
        return Renderer(train(character, output, TrainingSettings(**settings)))


def picture(renderer, pose, *settings):
    return renderer.render(pose, *settings).on(renderer.info.canvas)


def decibels(ours, true):
    return psnr(on_white(ours), on_white(true))


def changed(pose, field, label, value):
    values = list(getattr(pose, field))
    values[SKELETON.keypoints.index(label)] = value
    return pose.with_points(values) if field == "points" else replace(pose, **{field: tuple(values)})


def point(pose, label):
    return pose.points[SKELETON.keypoints.index(label)]


def moved(pose, label, offset):
    return changed(pose, "points", label, point(pose, label) + np.array(offset))
