"""Muon for convolutions, with Adam for the rest. It learns in far fewer steps than Adam alone."""

import torch
from torch import nn


class Optimiser:
    def __init__(self, network: nn.Module, rate: float, steps: int) -> None:
        _, *self._kernels, _ = (each for each in network.parameters() if each.ndim == 4)
        others = [
            each for each in network.parameters() if not any(each is kernel for kernel in self._kernels)
        ]
        # torch's Muon takes only matrices, so it gets views of the kernels, which are stored channels last.
        self._matrices = [
            kernel.detach().permute(0, 2, 3, 1).view(len(kernel), -1) for kernel in self._kernels
        ]
        self._network = network
        self._optimisers = [
            torch.optim.Muon(self._matrices, rate, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, rate, (0.9, 0.99), weight_decay=0),
        ]
        self._schedules = [
            torch.optim.lr_scheduler.LambdaLR(
                each, lambda step: min((step + 1) / 50, 1, 1.4 * (1 - step / steps))
            )
            for each in self._optimisers
        ]

    def step(self, loss: torch.Tensor) -> None:
        self._network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self._network.parameters(), 1)
        for matrix, kernel in zip(self._matrices, self._kernels, strict=True):
            assert kernel.grad is not None
            matrix.grad = kernel.grad.permute(0, 2, 3, 1).reshape(matrix.shape)
        for optimiser, schedule in zip(self._optimisers, self._schedules, strict=True):
            optimiser.step()
            schedule.step()
