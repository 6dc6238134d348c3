import pytest
import torch

from charactergan.core.device import to_device
from charactergan.network.conditioning import KeypointMaps, blob_maps
from charactergan.network.generator import Generator
from charactergan.training.settings import PRESETS
from samples.draw_pip import clip_poses
from tests.engine import changed, point


def test_the_paper_preset_has_the_papers_size():
    with torch.device("meta"):
        generator = Generator(PRESETS["paper"].generator, layers=3)
    assert sum(weights.numel() for weights in generator.parameters()) == pytest.approx(49.8e6, rel=0.002)


def test_each_layers_map_shows_its_own_keypoints_in_their_states_colours(sample):
    pose = clip_poses("walk")["walk_001"]

    def colours(pose, label):
        x, y = point(clip_poses("walk")["walk_001"], label).astype(int)
        canvas = sample.info.canvas
        blobs = to_device(
            KeypointMaps(sample.info.skeleton, sample.info.layers, sample.model.size).blobs(pose, canvas, 1),
            torch.device("cpu"),
        )
        return blob_maps(blobs, canvas.height, canvas.width)[:, :, y, x]

    assert (colours(pose, "Head").amax(1) > 0.2).tolist() == [False, True, False]
    assert not torch.allclose(
        colours(pose, "Head"), colours(changed(pose, "states", "Head", "smile"), "Head"), atol=0.1
    )
    assert colours(changed(pose, "points", "Head", (float("nan"),) * 2), "Head").max() < 0.01
