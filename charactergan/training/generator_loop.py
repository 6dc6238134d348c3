"""Training the paper's generator, with checkpoints to go on from."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from charactergan.core.device import best_device, cores_for_torch
from charactergan.core.pace import Pace
from charactergan.errors import CharacterGANError
from charactergan.model.model import Model
from charactergan.model.model_file import load_with_extras
from charactergan.network.generator import Generator
from charactergan.puppet.fit.examples import Examples
from charactergan.training.batches import Batches
from charactergan.training.gan import GanTrainer
from charactergan.training.settings import TrainingSettings, early_path

CHECKPOINT_SECONDS = 30


@cores_for_torch()
def trained(
    model: Model,
    examples: Examples,
    output: Path | None,
    settings: TrainingSettings,
    pace: Pace,
    save_early: Callable[[Model, Mapping[str, np.ndarray]], None],
) -> Model:
    device, preset = best_device(), settings.recipe()
    weights, state = _earlier(model, output) if output and settings.resume else (model.weights, {})
    generator = Generator.holding(preset.generator, len(model.info.layers), weights).to(device)
    torch.manual_seed(settings.seed)
    trainer = GanTrainer(generator, preset, device)
    if state:
        trainer.restore({name: torch.tensor(each) for name, each in state.items()})
    start = state["done"].item() if state else 0.0
    random = np.random.default_rng([settings.seed, round(start * preset.steps)])
    batches, saved = Batches(model, examples, preset, random, device), -np.inf
    for done in pace.steps("Training the generator", preset.steps, 1, start):
        if time.monotonic() - saved > CHECKPOINT_SECONDS:
            checkpoint = _arrays(trainer.state()) | {"done": np.array([done])}
            save_early(replace(model, weights=_arrays(generator.state_dict())), checkpoint)
            saved = time.monotonic()
        trainer.step(batches.next(), done)
    return replace(model, weights=_arrays(generator.state_dict()))


def first_weights(settings: TrainingSettings, layers: int) -> dict[str, np.ndarray]:
    torch.manual_seed(settings.seed)
    return _arrays(Generator(settings.recipe().generator, layers).state_dict())


def _earlier(fresh: Model, output: Path) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """The weights to start from and, if the drawings are the same, the trainer's state."""
    path = next((path for path in (early_path(output), output) if path.exists()), None)
    if path is None:
        return fresh.weights, {}
    earlier, state = load_with_extras(path)
    if earlier.info.generator != fresh.info.generator:
        raise CharacterGANError(
            f"{path} was trained with other settings (preset {earlier.info.preset}). "
            "Give the same ones, or train without resuming."
        )
    if earlier.info.layers != fresh.info.layers:
        return fresh.weights, {}
    same = earlier.info.skeleton == fresh.info.skeleton and earlier.pictures == fresh.pictures
    labels = ([pose.key() for pose in model.info.poses.values()] for model in (earlier, fresh))
    return earlier.weights, state if same and next(labels) == next(labels) else {}


def _arrays(tensors: Mapping[str, Tensor]) -> dict[str, np.ndarray]:
    return {name: tensor.detach().cpu().numpy() for name, tensor in tensors.items()}
