import cv2
import numpy as np
import pytest
import torch

from charactergan.character.templates import TEMPLATES
from charactergan.core.plane import as_complex
from charactergan.puppet.fit.parts import find_parts
from charactergan.puppet.fit.roles import Role, roles_of
from pretraining.characters.figures import generated_figure
from pretraining.cutting.examples import example_of, varied_crop
from pretraining.cutting.export import export
from pretraining.cutting.loop import training_steps
from pretraining.cutting.network import CuttingNetwork


@pytest.mark.parametrize("template", ["biped_side", "quadruped"])
def test_each_limb_has_a_role_of_its_own_and_the_near_one_is_in_front(template):
    skeleton, points = TEMPLATES[template].skeleton, 2 * as_complex(TEMPLATES[template].points)
    parts = find_parts(skeleton, points, np.full(len(points), 0.2))
    layers = np.array([skeleton.layers[part.keypoints[-1]] for part in parts])
    layer_of = dict(zip(roles_of(parts, points, layers), layers, strict=True))
    assert len(layer_of) == len(parts)
    assert layer_of[Role.NEAR_ARM] > layer_of[Role.FAR_ARM]
    assert layer_of[Role.NEAR_LEG] > layer_of[Role.FAR_LEG]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_training_learns_and_opencv_runs_what_it_exports(tmp_path):
    figure = generated_figure(1)
    example = example_of(figure.drawing(0, 0, 60), figure.skeleton)
    torch.manual_seed(0)
    network = CuttingNetwork()
    first, *_, last = training_steps(network, [example], 10, torch.device("cpu"))
    assert last < 0.98 * first

    export(network, tmp_path / "cutting.onnx")
    inputs = varied_crop(example, np.random.default_rng(0))[0][None, :, :64, :48].copy()
    exported = cv2.dnn.readNetFromONNX(str(tmp_path / "cutting.onnx"))
    exported.setInput(inputs)
    assert exported.forward() == pytest.approx(network(torch.from_numpy(inputs)).detach().numpy(), abs=0.01)
