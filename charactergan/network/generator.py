"""The paper's generator (its figure 2), which may also be handed a guide to correct."""

from dataclasses import dataclass
from itertools import pairwise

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


@dataclass(frozen=True, eq=False)
class Guided:
    """The guide as the generator takes it, premultiplied."""

    layers: Tensor  # [batch, layer, 4, ...], the size of the keypoint maps
    picture: Tensor  # [batch, 4, height, width], the layers composed at full size


def composed(layers: Tensor) -> Tensor:
    """Premultiplied [batch, layer, 4, ...], back to front, as one picture each."""
    picture = layers[:, 0]
    for front in layers.unbind(1)[1:]:
        picture = torch.addcmul(front, picture, 1 - front[:, 3:])
    return picture


class Generator(nn.Module):
    def __init__(self, design: GeneratorConfig, layers: int) -> None:
        super().__init__()
        self.design = design
        first, *_, deepest = design.widths
        self.encoder = nn.Sequential(
            _activated(
                _convolution(7 if design.guided else 3, first, 3 if design.slim else 7, design), design
            ),
            *(_activated(nn.Conv2d(a, b, 3, 2, 1), design) for a, b in pairwise(design.widths)),
            *(_Residual(deepest, design) for _ in range(design.blocks)),
        )
        if design.scaled:
            self.scaling = nn.Sequential(
                nn.AvgPool2d(2 ** (len(design.widths) - 1)),
                nn.Conv2d(3 * layers, design.scaling_width, 3, padding=1),
                nn.ReLU(),
                nn.Conv2d(
                    design.scaling_width, 2 * deepest * layers, 1 if design.slim else 3, padding="same"
                ),
            )
        widths = [deepest * layers, *design.widths[-2::-1], *[first] * design.slim]
        self.decoder = nn.Sequential(
            *(_activated(nn.ConvTranspose2d(a, b, 3, 2, 1, 1), design) for a, b in pairwise(widths))
        )
        last = _convolution(first, 16, 3, design) if design.slim else _convolution(first, 4, 7, design)
        self.head = nn.Sequential(last)
        if design.slim:
            self.head = nn.Sequential(
                _activated(_convolution(first, first, 3, design), design), last, _Unfold()
            )
        if design.guided:
            fold = 2 if design.slim else 1
            self.guide_skip = nn.Conv2d(4, first, fold + 2, fold, 1)
            # An untrained generator leaves the guide as it is.
            for weights in last.parameters():
                nn.init.zeros_(weights)

    def forward(self, maps: Tensor, guide: Guided | None, strength: Tensor | float = 1.0) -> Tensor:
        """Premultiplied colour and the mask [batch, 4, height, width], not yet clamped to 0..1.

        `maps` are [batch, layer, 3, ...]. `strength` scales the correction to the guide.
        """
        layers = (maps if guide is None else torch.cat([maps, guide.layers], 2)).flatten(0, 1)
        features = self.encoder(layers.contiguous(memory_format=torch.channels_last))
        features = features.unflatten(0, maps.shape[:2]).flatten(1, 2)
        if self.design.scaled:
            gain, bias = self.scaling(maps.flatten(1, 2)).chunk(2, 1)
            features = features * (1 + gain) + bias
        features = self.decoder(features.contiguous(memory_format=torch.channels_last))
        if guide is None:
            return self.head(features).float().sigmoid() * 1.1 - 0.05
        correction = self.head(self.guide_skip(guide.picture).add_(features).relu_())
        return guide.picture + correction.mul_(strength)


class _Unfold(nn.Module):
    """Sixteen channels as two by two RGBA pixels. Unlike `PixelShuffle`, it is quick with channels last."""

    def forward(self, features: Tensor) -> Tensor:
        batch, _, height, width = features.shape
        rows = features.permute(0, 2, 3, 1).unflatten(3, (2, 8)).transpose(2, 3)
        return rows.reshape(batch, 2 * height, 2 * width, 4).permute(0, 3, 1, 2)


class _Residual(nn.Module):
    def __init__(self, width: int, design: GeneratorConfig) -> None:
        super().__init__()
        self.branch = nn.Sequential(
            _activated(_convolution(width, width, 3, design), design),
            _convolution(width, width, 3, design),
            _normalisation(width, design),
        )

    def forward(self, features: Tensor) -> Tensor:
        return features + self.branch(features)


def _convolution(inputs: int, outputs: int, side: int, design: GeneratorConfig) -> nn.Conv2d:
    return nn.Conv2d(
        inputs, outputs, side, padding=side // 2, padding_mode="zeros" if design.slim else "reflect"
    )


def _normalisation(width: int, design: GeneratorConfig) -> nn.Module:
    # The slim network trains on crops and draws only the character's box, which statistics would give away.
    return nn.Identity() if design.slim else nn.InstanceNorm2d(width)


def _activated(convolution: nn.Conv2d | nn.ConvTranspose2d, design: GeneratorConfig) -> nn.Module:
    return nn.Sequential(convolution, _normalisation(convolution.out_channels, design), nn.ReLU(inplace=True))
