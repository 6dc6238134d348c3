"""The paper's two patch discriminators, at full and at half size."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class Discriminators(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.scales = nn.ModuleList(_patch_discriminator(width) for _ in range(2))

    def forward(self, pictures: Tensor, maps: Tensor) -> list[list[Tensor]]:
        """Per scale, the features of every layer; the last are the verdicts.

        `pictures` carry their mask as alpha. `maps` are the generator's, all layers of them.
        """
        keypoints = F.interpolate(maps.sum(1), pictures.shape[2:])
        seen = torch.cat([pictures * 2 - 1, keypoints], 1).contiguous(memory_format=torch.channels_last)
        results = []
        for scale in self.scales:
            features = [seen]
            for layer in scale.children():
                features.append(layer(features[-1]))
            results.append(features[1:])
            seen = F.avg_pool2d(seen, 3, 2, 1, count_include_pad=False)
        return results


def _patch_discriminator(width: int) -> nn.Sequential:
    def layer(inputs: int, outputs: int, stride: int) -> nn.Module:
        norm = nn.GroupNorm(outputs, outputs, affine=False)  # instance norm, but fast with channels last
        return nn.Sequential(nn.Conv2d(inputs, outputs, 4, stride, 2), norm, nn.LeakyReLU(0.2))

    return nn.Sequential(
        nn.Sequential(nn.Conv2d(7, width, 4, 2, 2), nn.LeakyReLU(0.2)),
        layer(width, 2 * width, 2),
        layer(2 * width, 4 * width, 2),
        layer(4 * width, 8 * width, 1),
        nn.Conv2d(8 * width, 1, 4, 1, 2),
    )
