"""The choices that gradient descent cannot make: which part is in front, and a foot that is far off."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from charactergan.model.painting import Blocks, Strokes, locate, paint
from charactergan.training.fitting.level import mismatch
from charactergan.training.fitting.puppet import Puppet

TIP_TURNS = np.radians([0, -20, 20, -40, 40, -65, 65, -90, 90])


def _errors(puppet: Puppet, strokes: Strokes, grid: Blocks, targets: Tensor) -> Tensor:
    """[drawing]: the mismatch on the strokes' blocks, less that of leaving them empty."""
    stack = puppet.stack(strokes, grid)
    wanted = targets[:, stack.cells] / 255
    painted = paint(stack, locate(stack, puppet.warp()), puppet.textures)
    gain = (mismatch(painted, wanted) - mismatch(torch.zeros_like(wanted), wanted)).sum(1)
    return gain.new_zeros(len(puppet.examples)).index_add_(0, stack.cells // len(grid), gain)


def _around(puppet: Puppet, strokes: Strokes, grid: Blocks, part: int) -> Strokes:
    """The strokes on the cells that a part touches."""
    cells = strokes.slots // len(puppet.parts) * len(grid) + strokes.blocks
    return strokes.where(torch.isin(cells, cells[strokes.slots % len(puppet.parts) == part]))


def turn_tips(puppet: Puppet, grid: Blocks, targets: Tensor) -> None:
    """Hands and feet have no keypoint to aim them, so try a fan of angles in each drawing."""
    tips = np.flatnonzero(puppet.parts.is_tip)
    others = puppet.strokes(grid, margin=0)
    start = puppet.moves.clone()
    tried, errors = [], []
    for turn in TIP_TURNS:
        moves = start.clone()
        moves[:, tips, 0] += turn * puppet.lever[tips, 0]
        puppet.moves.copy_(moves)
        turned = puppet.strokes(grid, margin=0)
        for tip in tips:
            puppet.moves.copy_(start)[:, tip] = moves[:, tip]
            pieces = (
                others.where(others.slots % len(puppet.parts) != tip),
                turned.where(turned.slots % len(puppet.parts) == tip),
            )
            strokes = Strokes(
                *(
                    torch.cat([getattr(piece, name) for piece in pieces])
                    for name in ("slots", "blocks", "tiles")
                )
            )
            errors.append(_errors(puppet, strokes, grid, targets) + 2 * abs(turn))
        tried.append(moves[:, tips, 0])
    best = torch.stack(errors).view(len(TIP_TURNS), len(tips), -1).argmin(0).T
    puppet.moves.copy_(start)[:, tips, 0] = torch.stack(tried).gather(0, best[None])[0]


def reorder(puppet: Puppet, grid: Blocks, targets: Tensor) -> None:
    """Move each part to the place within its layer that fits the drawings best."""
    everywhere = puppet.strokes(grid, margin=0)
    layers = np.array(puppet.examples.skeleton.layers)[puppet.parts.owner]
    for part in range(len(puppet.parts)):
        strokes = _around(puppet, everywhere, grid, part)
        start = puppet.looks
        met = (strokes.slots % len(puppet.parts)).unique().tolist()
        rivals = [other for other in met if other != part and layers[other] == layers[part]]
        if not rivals:
            continue
        options = [start]
        for rival in rivals:
            order = start.order.astype(float)
            order[part] = order[rival] + 0.5 * np.sign(order[rival] - order[part])
            options.append(replace(start, order=order.argsort().argsort()))
        errors = []
        for puppet.looks in options:
            errors.append(_errors(puppet, strokes, grid, targets).mean().item())
        errors[0] -= 0.1
        puppet.looks = options[int(np.argmin(errors))]
