from dataclasses import replace

import numpy as np
import pytest
import torch

from charactergan.core import pace
from charactergan.core.device import best_device
from charactergan.errors import CharacterGANError
from charactergan.model.info import read_info
from charactergan.model.model_file import load_with_extras
from charactergan.network.generator import Generator
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer
from charactergan.training import generator_loop, loop
from charactergan.training.settings import PRESETS, TrainingSettings, early_path
from samples.draw_pip import clip_poses, draw, drawn_poses
from tests.engine import character_of, decibels, picture, presets_with, trained

SIZE = 64
CHARACTER = character_of(drawn_poses(5, SIZE), lambda pose: draw(pose, SIZE))
UNSEEN = clip_poses("walk", SIZE)["walk_003"]
STEPS = 12


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "pip.safetensors"
    trained(CHARACTER, path)
    return path


def test_the_same_drawings_give_the_same_file(model, tmp_path):
    again = trained(CHARACTER, tmp_path / "again.safetensors")
    assert (tmp_path / "again.safetensors").read_bytes() == model.read_bytes()
    assert np.array_equal(picture(again, UNSEEN), picture(Renderer.load(model), UNSEEN))
    assert not early_path(model).exists()


@pytest.mark.skipif(best_device().type != "cpu", reason="a GPU sums gradients in no fixed order")
def test_the_same_seed_gives_the_same_generator_and_another_does_not(tmp_path):
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        trained(CHARACTER, tmp_path / f"{name}.safetensors", seed=seed, without=("guide",))
    first, again, other = (read_info(tmp_path / f"{name}.safetensors").fingerprint for name in "abc")
    assert first == again != other


def stop_late(progress):
    if progress.done > 0.8:
        raise KeyboardInterrupt


def test_a_stopped_run_keeps_the_earlier_model_and_leaves_one_to_pose(model, tmp_path, monkeypatch):
    monkeypatch.setattr(pace, "REPORT_SECONDS", -1)
    output = tmp_path / "pip.safetensors"
    output.write_bytes(model.read_bytes())
    with pytest.raises(KeyboardInterrupt):
        loop.train(replace(CHARACTER, drawings=CHARACTER.drawings[:3]), output, report=stop_late)
    assert output.read_bytes() == model.read_bytes()
    assert decibels(picture(Renderer.load(early_path(output)), UNSEEN), draw(UNSEEN, SIZE)) > 22


def test_a_generator_resumes_where_it_was(tmp_path, monkeypatch):
    monkeypatch.setattr(pace, "REPORT_SECONDS", -1)
    monkeypatch.setattr(generator_loop, "CHECKPOINT_SECONDS", -1)
    output, settings, seen = tmp_path / "pip.safetensors", TrainingSettings(without=("guide",)), []
    with presets_with(steps=STEPS):
        with pytest.raises(KeyboardInterrupt):
            loop.train(CHARACTER, output, settings, stop_late)
        assert any(name.startswith("adam") for name in load_with_extras(early_path(output))[1])
        loop.train(CHARACTER, output, replace(settings, resume=True), seen.append)
        assert seen[0].done > 0.7
        assert seen[-1].done == 1
        with pytest.raises(CharacterGANError, match="other settings"):
            trained(CHARACTER, output, resume=True, without=("guide", "scaling"))


def test_training_on_learns_a_repainted_drawing(model, tmp_path):
    output = tmp_path / "pip.safetensors"
    output.write_bytes(model.read_bytes())
    first, *others = CHARACTER.drawings
    repainted = replace(first, pixels=first.pixels[..., [2, 1, 0, 3]].copy())
    renderer = trained(replace(CHARACTER, drawings=(repainted, *others)), output, resume=True)
    ours = picture(renderer, first.pose)
    assert decibels(ours, repainted.pixels) > decibels(ours, first.pixels) + 5


def test_the_papers_network_learns_from_keypoints_alone():
    narrow = replace(PRESETS["paper"].generator, widths=(8, 16, 32, 32), blocks=1, scaling_width=8)
    pose, unfixed = CHARACTER.drawings[0].pose, RenderSettings(fix=False)
    scores = []
    for steps in (1, 120):
        with presets_with(
            "paper", generator=narrow, steps=steps, batch=2, rate=3e-3, discriminator_width=8, vgg_stages=1
        ):
            renderer = Renderer(loop.train(CHARACTER, None, TrainingSettings("paper")))
        scores.append(decibels(picture(renderer, pose, unfixed), CHARACTER.drawings[0].pixels))
    assert renderer.model.puppet is None
    assert (
        scores[1]
        > max(scores[0], decibels(np.zeros((SIZE, SIZE, 4), np.uint8), CHARACTER.drawings[0].pixels)) + 2
    )
    # Flat features stay flat, where a transposed convolution would make a checkerboard of them.
    decoder = Generator.holding(narrow, len(renderer.info.layers), renderer.model.weights).decoder
    for convolution in (each for each in decoder.modules() if isinstance(each, torch.nn.ConvTranspose2d)):
        drawn = convolution(torch.ones(convolution.in_channels, 4, 4))[:, 2:4, 2:4]
        assert drawn.std((1, 2)).max() < 1e-4


@pytest.mark.parametrize("feature", ["layers", "scaling"])
def test_each_ablation_leaves_its_part_out_of_the_generator(feature, tmp_path):
    trained(CHARACTER, tmp_path / "m.safetensors", without=("guide", feature), minutes=0.005)
    renderer = Renderer.load(tmp_path / "m.safetensors")
    present = {
        "layers": len(renderer.info.layers) > 1,
        "scaling": any(name.startswith("scaling") for name in renderer.model.weights),
    }
    assert [name for name, kept in present.items() if not kept] == [feature]
    assert renderer.render(UNSEEN, RenderSettings(fix=False)).pixels.any()


def test_without_a_generator_even_the_paper_preset_is_a_puppet():
    one = replace(CHARACTER, drawings=CHARACTER.drawings[:1])
    assert loop.train(one, None, TrainingSettings("paper", without=("generator",))).puppet
    with pytest.raises(CharacterGANError, match="nothing would draw"):
        TrainingSettings(without=("guide", "generator"))


def test_a_drawing_that_cannot_be_given_back_is_named_with_the_cause(tmp_path):
    first, *others = CHARACTER.drawings[:3]
    twin = replace(first, name="twin.png", pixels=first.pixels[..., [2, 1, 0, 3]].copy())
    with pytest.raises(CharacterGANError, match=r"twin\.png is \d+% wrong: 01\.png has the same pose"):
        trained(replace(CHARACTER, drawings=(first, *others, twin)), tmp_path / "pip.safetensors")
    assert Renderer.load(tmp_path / "pip.safetensors").render(UNSEEN).whole

    with_a_pole = others[0].pixels.copy()
    with_a_pole[2:62, 56:62] = 200, 30, 30, 255
    drawings = (first, replace(others[0], pixels=with_a_pole), others[1])
    with pytest.raises(
        CharacterGANError, match=r"02\.png is \d+% wrong, mostly near Left-.*other drawings lack"
    ):
        trained(replace(CHARACTER, drawings=drawings), tmp_path / "pip.safetensors")
