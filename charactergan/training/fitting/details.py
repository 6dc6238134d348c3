"""What the shared textures miss in each drawing, kept in the parts' frames."""

import torch
import torch.nn.functional as F
from torch import Tensor

from charactergan.model.guide import DETAIL_UNIT
from charactergan.model.painting import locate, paint, support_of
from charactergan.training.fitting.level import E
from charactergan.training.fitting.puppet import Puppet

STEPS = int(E("DSTEPS", 12))
# Details this faint are dropped: nobody sees them, and they would be most of the model file.
FAINT = 1.5 * DETAIL_UNIT


def fit_details(puppet: Puppet) -> Tensor:
    """[drawing, 4, height, width] int8.

    Plain gradient descent from zero finds the least change that fits, so what is hidden stays untouched.
    """
    grid = puppet.examples.grid(1, 4 if puppet.parts.size < 130 else 8)
    strokes, warp, shared = puppet.strokes(grid, margin=2), puppet.warp(), puppet.textures
    near = support_of(shared[3], 2 + int(puppet.parts.size / 100)) * puppet.atlas.interior().to(puppet.device)
    rates = torch.stack([torch.ones_like(near)] * 3 + [E("ARATE", 0.5) * near]) * E("DRATE", 0.5)
    details = torch.zeros(len(puppet.examples), *shared.shape, dtype=torch.int8, device=puppet.device)
    for drawing in range(len(puppet.examples)):
        stack = puppet.stack(strokes.where(strokes.slots // len(puppet.parts) == drawing), grid)
        wanted = grid.split(puppet.examples.sampled(drawing, grid)[None]).to(puppet.device)[
            :, stack.cells % len(grid)
        ]
        addresses = locate(stack, warp)
        textures, velocity = shared.clone(), torch.zeros_like(shared)
        for _ in range(STEPS):
            loss = F.mse_loss(paint(stack, addresses, textures.requires_grad_()), wanted, reduction="sum") / 2
            velocity.mul_(E("DMOM", 0.7)).addcmul_(torch.autograd.grad(loss, textures)[0], rates)
            textures = textures.detach().sub_(velocity).clamp_(0, 1)
        details[drawing] = (F.hardshrink(textures - shared, FAINT) / DETAIL_UNIT).round()
    return details
