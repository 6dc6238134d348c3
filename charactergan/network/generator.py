"""The paper's generator (its figure 2)."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from charactergan.core.canvas import Canvas
from charactergan.network.config import GeneratorConfig

SIZE_STEP = 16  # pictures' sides are multiples of this


def whole_steps(canvas: Canvas) -> Canvas:
    """The least picture at the origin that is as large as `canvas` and that the generator can draw."""
    return Canvas(0, 0, max(canvas.width, 2 * SIZE_STEP), max(canvas.height, 2 * SIZE_STEP)).snapped(
        SIZE_STEP
    )


def evened(kernels: Tensor) -> Tensor:
    """The nearest transposed convolutions [..., 3, 3] that draw no checkerboard.

    At stride 2, every other pixel gets the middle tap, and the rest get the two outer ones. Unless those
    agree, flat features come out striped.
    """
    for axis in (-1, -2):
        first, middle, last = kernels.unbind(axis)
        excess = (first + last - middle) / 3
        kernels = torch.stack([first - excess, middle + excess, last - excess], axis)
    return kernels


class Generator(nn.Module):
    def __init__(self, config: GeneratorConfig, layers: int) -> None:
        super().__init__()
        self.config = config
        first, *_, deepest = config.widths
        self.encoder = nn.Sequential(
            _activated(_convolution(3, first, 3 if config.slim else 7, config), config),
            *(_activated(nn.Conv2d(a, b, 3, 2, 1), config) for a, b in pairwise(config.widths)),
            *(_Residual(deepest, config) for _ in range(config.blocks)),
        )
        if config.scaled:
            self.scaling = nn.Sequential(
                nn.AvgPool2d(2 ** (len(config.widths) - 1)),
                nn.Conv2d(3 * layers, config.scaling_width, 3, padding=1),
                nn.ReLU(),
                nn.Conv2d(
                    config.scaling_width, 2 * deepest * layers, 1 if config.slim else 3, padding="same"
                ),
            )
        widths = [deepest * layers, *config.widths[-2::-1], *[first] * config.slim]
        self.decoder = nn.Sequential(
            *(_activated(nn.ConvTranspose2d(a, b, 3, 2, 1, 1), config) for a, b in pairwise(widths))
        )
        last = _convolution(first, 16, 3, config) if config.slim else _convolution(first, 4, 7, config)
        self.head = nn.Sequential(last)
        if config.slim:
            self.head = nn.Sequential(
                _activated(_convolution(first, first, 3, config), config), last, _Unfold()
            )

    @classmethod
    def holding(cls, config: GeneratorConfig, layers: int, weights: Mapping[str, np.ndarray]) -> "Generator":
        # No memory is taken on the header's word: the weights are those that the file really holds.
        with torch.device("meta"):
            generator = cls(config, layers)
        generator.load_state_dict({name: torch.tensor(each) for name, each in weights.items()}, assign=True)
        return generator

    @property
    def upsampling_kernels(self) -> list[nn.Parameter]:
        return [weight for weight in self.decoder.parameters() if weight.dim() == 4]

    def forward(self, maps: Tensor) -> Tensor:
        """Premultiplied colour and the mask [batch, 4, height, width], not yet clamped to 0..1.

        `maps` are [batch, layer, 3, ...].
        """
        features = self.encoder(maps.flatten(0, 1).contiguous(memory_format=torch.channels_last))
        features = features.unflatten(0, maps.shape[:2]).flatten(1, 2)
        if self.config.scaled:
            gain, bias = self.scaling(maps.flatten(1, 2)).chunk(2, 1)
            features = features * (1 + gain) + bias
        features = self.decoder(features.contiguous(memory_format=torch.channels_last))
        return self.head(features).float().sigmoid() * 1.1 - 0.05


class _Unfold(nn.Module):
    """Sixteen channels as two by two RGBA pixels. Unlike `PixelShuffle`, it is quick with channels last."""

    def forward(self, features: Tensor) -> Tensor:
        batch, _, height, width = features.shape
        rows = features.permute(0, 2, 3, 1).unflatten(3, (2, 8)).transpose(2, 3)
        return rows.reshape(batch, 2 * height, 2 * width, 4).permute(0, 3, 1, 2)


class _Residual(nn.Module):
    def __init__(self, width: int, config: GeneratorConfig) -> None:
        super().__init__()
        self.branch = nn.Sequential(
            _activated(_convolution(width, width, 3, config), config),
            _convolution(width, width, 3, config),
            _normalisation(width, config),
        )

    def forward(self, features: Tensor) -> Tensor:
        return features + self.branch(features)


def _convolution(inputs: int, outputs: int, side: int, config: GeneratorConfig) -> nn.Conv2d:
    return nn.Conv2d(
        inputs, outputs, side, padding=side // 2, padding_mode="zeros" if config.slim else "reflect"
    )


def _normalisation(width: int, config: GeneratorConfig) -> nn.Module:
    # The slim network trains on crops and draws only the character's box, which statistics would give away.
    return nn.Identity() if config.slim else nn.InstanceNorm2d(width)


def _activated(convolution: nn.Conv2d | nn.ConvTranspose2d, config: GeneratorConfig) -> nn.Module:
    return nn.Sequential(convolution, _normalisation(convolution.out_channels, config), nn.ReLU(inplace=True))
