"""The network that tells whose each pixel is, and how each part goes on where it is hidden."""

from pathlib import Path

import numpy as np
import torch

from charactergan.character.templates import TEMPLATES
from charactergan.commands.progress import progress_bar
from charactergan.puppet.fit.estimate import WEIGHTS
from pretraining.characters.figures import generated_figure
from pretraining.cutting.examples import Example, example_of
from pretraining.cutting.export import export
from pretraining.cutting.loop import training_steps
from pretraining.cutting.network import CuttingNetwork
from pretraining.rig_renders import rig_drawing

FIGURES, RIG_RENDERS, STEPS = 12_000, 2_000, 10_000
SIZES = 85, 110  # around `roles.SAMPLES`


def train(data_folder: Path, work_folder: Path, device: torch.device) -> None:
    """Replaces the shipped weights. The rigs are in `data_folder`/meshes."""
    examples = list[Example]()
    with progress_bar("Drawing characters") as report:
        for seed in range(FIGURES):
            examples += _generated(seed)
            report(seed / (FIGURES + RIG_RENDERS))
        for seed in range(RIG_RENDERS):
            drawing = rig_drawing(
                data_folder / "meshes", seed, np.random.default_rng([seed, 1]).uniform(*SIZES)
            )
            examples.append(example_of(drawing, TEMPLATES[drawing.template].skeleton))
            report((FIGURES + seed) / (FIGURES + RIG_RENDERS))
    torch.manual_seed(0)
    network = CuttingNetwork()
    with progress_bar("Learning to cut") as report:
        for step, _ in enumerate(training_steps(network, examples, STEPS, device)):
            report(step / STEPS)
    export(network, WEIGHTS)


def _generated(seed: int) -> list[Example]:
    """Half of the figures stand, as most first drawings do. A soft body is not cut."""
    figure, random = generated_figure(seed), np.random.default_rng([seed, 1])
    if figure.design.template == "soft_body":
        return []
    boldness = random.choice([0, 0, 0.25, random.random()])
    return [example_of(figure.drawing(0, boldness, random.uniform(*SIZES)), figure.skeleton)]
