"""The two stages of training."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from charactergan.core.cuda_graph import CudaGraph
from charactergan.core.pace import Pace
from charactergan.errors import CharacterGANError
from charactergan.motion.transfer.model import PoseTransfer
from charactergan.motion.transfer.networks import POINTS, NetworkSizes
from pretraining.transfer.batches import Batches
from pretraining.transfer.examples import Example
from pretraining.transfer.generated import generated_example
from pretraining.transfer.losses import WEIGHTS, skinning_losses, transfer_losses

WARM_UP = 0.03  # of a stage
TUNING_SHARE = 0.1  # of the time
TUNING_BATCH, TUNING_RATE = 7, 1.5e-3
REAL_SHARE = 0.25  # of the characters that the tuning draws


@dataclass(frozen=True)
class Recipe:
    design: NetworkSizes
    batch: int
    rate: float
    steps: int = 8100
    tuning_steps: int = 3000
    generated: int = 500
    augment: bool = True
    seed: int = 0


PRESETS = {
    "small": Recipe(
        NetworkSizes((32, 64, 128), (128, 128, 64), 128, 64, (256, 128, 128)), batch=16, rate=3e-3
    ),
    "paper": Recipe(
        NetworkSizes((64, 128, 256), (256, 256, 128), 256, 128, (256, 128, 128)), batch=4, rate=1e-4
    ),
}


def trained(examples: Sequence[Example], recipe: Recipe, pace: Pace, device: torch.device) -> PoseTransfer:
    """All three networks learn from the examples, and then the skinning predictor is tuned."""
    torch.manual_seed(recipe.seed)
    model, batches = PoseTransfer(recipe.design), Batches(examples, 16 * POINTS, recipe.augment, device)
    steps = pace.steps("Training", recipe.steps, 1 - TUNING_SHARE * bool(recipe.generated))
    _learn(model, partial(transfer_losses, model, batches, recipe.batch), recipe.rate, steps, device)
    if recipe.generated:
        tune(model, examples, recipe, pace, device)
    return model


def tune(
    model: PoseTransfer, examples: Sequence[Example], recipe: Recipe, pace: Pace, device: torch.device
) -> None:
    """A few packs have few proportions, and their own habits of where a joint goes."""
    torch.manual_seed(recipe.seed)
    repeats = math.ceil(REAL_SHARE / (1 - REAL_SHARE) * recipe.generated / len(examples))
    listed = [*examples] * repeats + [*map(generated_example, range(recipe.generated))]
    losses = partial(
        skinning_losses, model, Batches(listed, 3 * POINTS, recipe.augment, device), TUNING_BATCH
    )
    _learn(
        model.skinning, losses, TUNING_RATE, pace.steps("Tuning", recipe.tuning_steps, TUNING_SHARE), device
    )


def _learn(
    network: nn.Module,
    losses: Callable[[], dict[str, Tensor]],
    full_rate: float,
    steps: Iterable[float],
    device: torch.device,
) -> None:
    network.to(device).train().requires_grad_(True)
    on_cuda = device.type == "cuda"
    rate = torch.zeros((), device=device if on_cuda else "cpu")
    optimiser = torch.optim.Adam(network.parameters(), rate, (0.9, 0.99), fused=on_cuda, capturable=on_cuda)

    def step(share: Tensor) -> Tensor:
        rate.copy_(full_rate * share)
        optimiser.zero_grad()
        total = torch.stack([WEIGHTS[name] * term for name, term in losses().items()]).sum()
        total.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        return total.detach()

    advance = CudaGraph(step, device)
    for number, done in enumerate(steps, 1):
        share = np.array(min(done / WARM_UP + 0.01, 1, 1.5 * (1 - done)), float)  # of the full rate
        if not math.isfinite(advance(share).item()):
            raise CharacterGANError(f"Training broke down at step {number}. Try another --seed.")
    network.eval().requires_grad_(False).cpu()
