"""Colour for texels that no drawing shows."""

import torch
import torch.nn.functional as F
from torch import Tensor


def filled(colours: Tensor, trust: Tensor) -> Tensor:
    """`colours` [channel, height, width] where `trust` is 1, and their smooth continuation where it is 0."""
    if max(trust.shape) <= 1:
        return colours
    halved = F.avg_pool2d(torch.cat([colours * trust, trust[None]]), 3, 2, 1)
    coarse = filled(halved[:-1] / (halved[-1] + 1e-12), (halved[-1] * 3).clamp(max=1))
    return F.interpolate(coarse[None], trust.shape, mode="bilinear", align_corners=True)[0].lerp(
        colours, trust
    )
