"""Training the cutting network."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from charactergan.core.device import mixed_precision
from charactergan.puppet.fit.roles import Role
from pretraining.cutting.examples import Example, varied_crop
from pretraining.cutting.network import CuttingNetwork
from pretraining.muon import Optimiser

BATCH, RATE = 16, 2e-3
WHOLE_WEIGHT = 0.5


def training_steps(
    network: CuttingNetwork, examples: list[Example], steps: int, device: torch.device
) -> Iterator[float]:
    """The loss of each."""
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    random, optimiser = np.random.default_rng(0), Optimiser(network, RATE, steps)
    for _ in range(steps):
        crops = [varied_crop(examples[each], random) for each in random.integers(len(examples), size=BATCH)]
        inputs, shown, whole = (
            torch.from_numpy(np.stack(each)).to(device) for each in zip(*crops, strict=True)
        )
        with mixed_precision(device):
            logits = network(inputs.contiguous(memory_format=torch.channels_last))
        loss = _loss(logits, shown, whole)
        optimiser.step(loss)
        yield loss.item()


def _loss(logits: Tensor, shown: Tensor, whole: Tensor) -> Tensor:
    """Within the figure."""
    inside = (shown >= 0).flatten().nonzero()[:, 0]
    showing, being = (
        logits.permute(0, 2, 3, 1).flatten(0, 2).index_select(0, inside).float().split(len(Role), 1)
    )
    there = whole.permute(0, 2, 3, 1).flatten(0, 2).index_select(0, inside).float()
    completion = functional.binary_cross_entropy_with_logits(being, there) * len(Role)
    return functional.cross_entropy(showing, shown.flatten()[inside]) + WHOLE_WEIGHT * completion
