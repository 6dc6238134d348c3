"""The paper's equations 1 to 3, with least-squares verdicts, and a plain difference of pixels."""

import torch
import torch.nn.functional as F
from torch import Tensor

Features = list[list[Tensor]]  # see `Discriminators.forward`


def on_backdrop(pictures: Tensor, backdrop: Tensor | float = 1.0) -> Tensor:
    """Premultiplied [..., 4, height, width] as RGB."""
    return pictures[..., :3, :, :] + backdrop * (1 - pictures[..., 3:, :, :])


def adversarial(judged: Features, verdict: float) -> Tensor:
    return torch.stack([(scale[-1].float() - verdict).square().mean() for scale in judged]).sum()


def feature_matching(fake: Features, real: Features) -> Tensor:
    pairs = [pair for scales in zip(fake, real, strict=True) for pair in list(zip(*scales, strict=True))[:-1]]
    return torch.stack([(ours - theirs.detach()).abs().mean().float() for ours, theirs in pairs]).sum()


def perceptual(fake: list[Tensor], real: list[Tensor]) -> Tensor:
    """Each stage counts relative to its own strength."""
    errors = [(ours - theirs).abs().mean() / theirs.mean() for ours, theirs in zip(fake, real, strict=True)]
    return torch.stack(errors).float().sum()


def pixel_difference(fake: Tensor, real: Tensor) -> Tensor:
    return F.l1_loss(on_backdrop(fake), on_backdrop(real)) + 0.5 * F.l1_loss(fake[:, 3], real[:, 3])
