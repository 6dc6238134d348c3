"""A small U-Net. It ships as an ONNX graph, which OpenCV runs, so that cutting needs no torch."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from charactergan.puppet.fit.roles import Role

INPUTS = 4 + 2 + len(Role) + 1
WIDTHS = 32, 64, 96, 128  # at a half of the picture's side, a quarter, and so on


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = (nn.Conv2d(width, width, 3, padding=1) for _ in range(2))
        nn.init.zeros_(self.second.weight)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.second(self.first(features.relu()).relu())


class CuttingNetwork(nn.Module):
    """For each role, the logit that it shows at a pixel; then for each, that it is there at all."""

    def __init__(self) -> None:
        super().__init__()
        steps = list(pairwise(WIDTHS))
        self.stem = nn.Conv2d(INPUTS, WIDTHS[0], 4, 2, 1)
        self.down = nn.ModuleList(
            nn.Sequential(nn.ReLU(), nn.Conv2d(fine, coarse, 3, 2, 1), Residual(coarse))
            for fine, coarse in steps
        )
        self.narrow = nn.ModuleList(nn.Conv2d(coarse, fine, 1) for fine, coarse in steps[::-1])
        self.up = nn.ModuleList(Residual(fine) for fine, _ in steps[::-1])
        self.head = nn.Conv2d(WIDTHS[0], 2 * len(Role) * 4, 1)

    def forward(self, inputs: Tensor) -> Tensor:
        levels = [self.stem(inputs * 2)]
        for down in self.down:
            levels.append(down(levels[-1]))
        features = levels.pop()
        for narrow, up in zip(self.narrow, self.up, strict=True):
            features = up(levels.pop() + functional.interpolate(narrow(features), scale_factor=2.0))
        return torch.pixel_shuffle(self.head(features), 2)
