"""Training for a given time."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from charactergan.core.cuda_graph import CudaGraph
from charactergan.errors import CharacterGANError
from charactergan.motion.transfer.learning.batches import Batches
from charactergan.motion.transfer.learning.examples import Example
from charactergan.motion.transfer.learning.losses import WEIGHTS, losses
from charactergan.motion.transfer.model import PoseTransfer
from charactergan.motion.transfer.networks import NetworkSizes

WARM_UP = 0.03  # of the time


@dataclass(frozen=True)
class Recipe:
    design: NetworkSizes
    batch: int
    rate: float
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


def train(
    examples: Sequence[Example],
    recipe: Recipe,
    seconds: float,
    device: torch.device,
    report: Callable[[float], None],
) -> tuple[PoseTransfer, int]:
    """The model and its number of steps."""
    torch.manual_seed(recipe.seed)
    model, batches = PoseTransfer(recipe.design).to(device), Batches(examples, recipe.augment, device)
    on_cuda = device.type == "cuda"
    rate = torch.zeros((), device=device if on_cuda else "cpu")
    optimiser = torch.optim.Adam(model.parameters(), rate, (0.9, 0.99), fused=on_cuda, capturable=on_cuda)

    def step(share: Tensor) -> Tensor:
        rate.copy_(recipe.rate * share)
        optimiser.zero_grad()
        terms = losses(model, batches.draw(recipe.batch))
        total = torch.stack([WEIGHTS[name] * term for name, term in terms.items()]).sum()
        total.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        return total.detach()

    advance = CudaGraph(step, device)
    start, steps = time.monotonic(), 0
    while (done := (time.monotonic() - start) / seconds) < 1:
        share = np.array(min(done / WARM_UP + 0.01, 1, 1.5 * (1 - done)), float)  # of the full rate
        steps += 1
        if not math.isfinite(advance(share).item()):
            raise CharacterGANError(f"Training broke down at step {steps}. Try another --seed.")
        report(done)
    return model.eval().requires_grad_(False).cpu(), steps
