import numpy as np

from charactergan.core.canvas import reframed
from charactergan.core.plane import as_complex
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.refinement import Refiner
from charactergan.training.lpips import Lpips
from charactergan.training.metrics import on_white
from samples.draw_pip import clip_poses, draw
from tests.engine import decibels, moved, picture

REFINED = RenderSettings(refine=True)
POSE = clip_poses("walk")["walk_004"]


def test_refinement_brings_an_unseen_pose_nearer_to_the_truth(sample):
    lpips, true = Lpips(), on_white(draw(POSE))
    before, after = (lpips(on_white(picture(sample, POSE, s)), true) for s in (RenderSettings(), REFINED))
    assert after < 0.9 * before


def test_noise_in_colour_and_alpha_gives_way_to_the_drawings(sample):
    canvas, true = sample.info.canvas, draw(POSE)
    noise = np.random.default_rng(0).normal(0, 8, true.shape) * (true[..., 3:] > 0)
    noisy = (true + noise).clip(0, 255).astype(np.uint8)
    points = as_complex(POSE.points)
    refined = Refiner(sample.model).refined(noisy, canvas, points, sample.model.regression.distances(points))
    assert decibels(refined, true) > decibels(noisy, true) + 2
    solid = true[..., 3] == 255
    assert (255 - refined[solid, 3]).mean() < (255 - noisy[solid, 3]).mean() / 2


def test_it_repeats_exactly_and_what_does_not_move_does_not_flicker(sample):
    first = sample.render(POSE, REFINED)
    assert np.array_equal(sample.render(POSE, REFINED).pixels, first.pixels)
    assert first.box == sample.render(POSE).box
    other = sample.render(moved(POSE, "Right-Toe", (0, -6)), REFINED)
    head = slice(0, first.box.height // 3)
    assert decibels(reframed(other.pixels, other.box, first.box)[head], first.pixels[head]) > 42
