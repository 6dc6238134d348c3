from dataclasses import replace

import numpy as np
import pytest
import torch

from charactergan.core.device import best_device
from charactergan.errors import CharacterGANError
from charactergan.model.info import read_info
from charactergan.model.model_file import load_with_extras
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer
from charactergan.training import loop, pace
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
    trained(CHARACTER, path, STEPS)
    return path


@pytest.mark.skipif(best_device().type != "cpu", reason="a GPU sums gradients in no fixed order")
def test_the_same_seed_gives_the_same_model_and_another_does_not(model, tmp_path):
    again = trained(CHARACTER, tmp_path / "again.safetensors", STEPS)
    trained(CHARACTER, tmp_path / "other.safetensors", STEPS, seed=1)
    assert (tmp_path / "again.safetensors").read_bytes() == model.read_bytes()
    assert read_info(tmp_path / "other.safetensors").fingerprint != read_info(model).fingerprint
    assert np.array_equal(picture(again, UNSEEN), picture(Renderer.load(model), UNSEEN))
    assert not early_path(model).exists()


def test_a_stopped_run_keeps_the_earlier_model_and_resumes_where_it_was(model, tmp_path, monkeypatch):
    monkeypatch.setattr(pace, "REPORT_SECONDS", -1)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", -1)
    output = tmp_path / "pip.safetensors"
    output.write_bytes(model.read_bytes())

    def stop_late(progress):
        if progress.done > 0.8:
            raise KeyboardInterrupt

    with presets_with(steps=STEPS):
        with pytest.raises(KeyboardInterrupt):
            loop.train(CHARACTER, output, TrainingSettings(seed=5), stop_late)
        assert output.read_bytes() == model.read_bytes()
        assert decibels(picture(Renderer.load(early_path(output)), UNSEEN), draw(UNSEEN, SIZE)) > 22
        assert any(
            name.startswith("adam") for name in load_with_extras(early_path(output), torch.device("cpu"))[1]
        )
        seen = []
        loop.train(CHARACTER, output, TrainingSettings(seed=5, resume=True), seen.append)
    assert seen[0].done > 0.7
    assert seen[-1].done == 1
    assert output.read_bytes() != model.read_bytes()


def test_training_on_learns_a_repainted_drawing(model, tmp_path):
    output = tmp_path / "pip.safetensors"
    output.write_bytes(model.read_bytes())
    first, *others = CHARACTER.drawings
    repainted = replace(first, pixels=first.pixels[..., [2, 1, 0, 3]].copy())
    renderer = trained(replace(CHARACTER, drawings=(repainted, *others)), output, resume=True)
    ours = picture(renderer, first.pose)
    assert decibels(ours, repainted.pixels) > decibels(ours, first.pixels) + 5
    with pytest.raises(CharacterGANError, match="other settings"):
        trained(CHARACTER, output, resume=True, without=("scaling",))


def test_the_papers_network_learns_from_keypoints_alone():
    narrow = replace(PRESETS["paper"].design, widths=(8, 16, 32, 32), blocks=1, scaling_width=8)
    pose, unfixed = CHARACTER.drawings[0].pose, RenderSettings(fix=False)
    scores = []
    for steps in (1, 120):
        with presets_with(
            "paper", design=narrow, steps=steps, batch=2, rate=3e-3, discriminator_width=8, vgg_stages=1
        ):
            renderer = Renderer(loop.train(CHARACTER, None, TrainingSettings("paper")))
        scores.append(decibels(picture(renderer, pose, unfixed), CHARACTER.drawings[0].pixels))
    assert renderer.model.guide is None
    assert (
        scores[1]
        > max(scores[0], decibels(np.zeros((SIZE, SIZE, 4), np.uint8), CHARACTER.drawings[0].pixels)) + 2
    )


@pytest.mark.parametrize("feature", ["layers", "scaling", "guide"])
def test_each_ablation_leaves_its_part_out(feature, tmp_path):
    trained(CHARACTER, tmp_path / "m.safetensors", without=(feature,), minutes=0.005)
    renderer = Renderer.load(tmp_path / "m.safetensors")
    present = {
        "layers": len(renderer.info.layers) > 1,
        "scaling": hasattr(renderer.model.generator, "scaling"),
        "guide": renderer.model.guide is not None,
    }
    assert [name for name, kept in present.items() if not kept] == [feature]
    assert renderer.render(UNSEEN, RenderSettings(fix=False)).pixels.any()
