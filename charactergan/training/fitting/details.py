"""What the shared textures miss in each drawing, kept in the parts' frames."""

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from charactergan.model.blocks import block_side
from charactergan.model.details import UNIT, Details
from charactergan.model.painting import clearance_of, locate, paint
from charactergan.training.fitting.puppet import Puppet

STEPS, RATE, MOMENTUM = 12, 0.5, 0.7
# Details this faint are dropped: nobody sees them, and they would be most of the model file.
FAINT = 1.5 * UNIT


def no_details(puppet: Puppet) -> Details:
    """They take no memory."""
    zeros = puppet.textures.new_zeros(1, dtype=torch.int8).expand(
        len(puppet.examples), *puppet.textures.shape
    )
    return Details(zeros, zeros)


def fit_details(puppet: Puppet) -> Details:
    """Plain gradient descent finds the least change that fits, so what is hidden stays untouched."""
    grid = puppet.examples.grid(1, block_side(puppet.parts.size))
    warp, shared = puppet.warp(), puppet.textures
    margin = 2 + int(puppet.parts.size / 100)
    near = (clearance_of(shared[3]) <= margin) * puppet.atlas.interior().to(puppet.device)
    rates = torch.stack([torch.ones_like(near)] * 3 + [near / 2]) * RATE
    details = Details(
        *(shared.new_zeros(len(puppet.examples), *shared.shape, dtype=torch.int8) for _ in range(2))
    )
    for drawing, (stack, exposure) in enumerate(
        zip(puppet.stacks(grid, 2), puppet.exposures(3 * margin), strict=True)
    ):
        picture = puppet.examples.sampled(drawing, grid).to(puppet.device)
        wanted, addresses = grid.split(picture[None])[:, stack.cells % len(grid)], locate(stack, warp)
        textures, velocity = shared.clone(), torch.zeros_like(shared)
        for _ in range(STEPS):
            loss = F.mse_loss(paint(stack, addresses, textures.requires_grad_()), wanted, reduction="sum") / 2
            velocity.mul_(MOMENTUM).addcmul_(torch.autograd.grad(loss, textures)[0], rates)
            textures = textures.detach().sub_(velocity).clamp_(0, 1)
        missed = (F.hardshrink(textures - shared, FAINT) / UNIT).round()
        details.like[drawing] = (missed * _clear_of_others(exposure, near, margin)).round()
        details.exact[drawing] = missed - details.like[drawing]
    return details


def _clear_of_others(exposure: Tensor, near: Tensor, margin: int) -> Tensor:
    """0 beside a part in front, where what is missed is that part's edge, and 1 well away from it."""
    covered = (cv2.blur(exposure.cpu().numpy(), (3, 3)) < 0.5) & (near > 0).cpu().numpy()
    away = cv2.distanceTransform((~covered).astype(np.uint8), cv2.DIST_L2, 3)
    return (exposure.new_tensor(away).clamp(max=3 * margin) / margin - 1.5).clamp(0, 1)
