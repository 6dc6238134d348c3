"""The choices that gradient descent cannot make: which part is in front, and a foot that is far off."""

from dataclasses import replace

import numpy as np
import torch

from charactergan.model.painting import joined
from charactergan.training.fitting.level import Level

TIP_TURNS = np.radians([0, -20, 20, -40, 40, -65, 65, -90, 90])
# What a change must gain, in texels of mismatch: per radian, and per drawing.
TURN_COST, REORDER_COST = 2.0, 0.1
MOST_TRIALS = 800  # with very many parts, each is tried only against those that it overlaps most


def turn_tips(level: Level) -> None:
    """Hands and feet have no keypoint to aim them, so try a fan of angles in each drawing."""
    puppet, count = level.puppet, len(level.puppet.parts)
    tips = np.flatnonzero(puppet.parts.is_tip).tolist()
    start, unturned = puppet.moves.clone(), puppet.strokes(level.grid, margin=0)
    angles = start[:, tips, 0] + start.new_tensor(TIP_TURNS)[:, None, None] * puppet.lever[tips, 0]
    errors = torch.zeros_like(angles)  # [turn, drawing, tip]
    for option, turn in enumerate(TIP_TURNS):
        puppet.moves[:, tips, 0] = angles[option]
        turned = puppet.strokes(level.grid, margin=0)
        for index, tip in enumerate(tips):
            puppet.moves.copy_(start)[:, tip, 0] = angles[option, :, index]
            strokes = joined(
                [unturned.where(unturned.slots % count != tip), turned.where(turned.slots % count == tip)]
            )
            errors[option, :, index] = level.errors(strokes) + TURN_COST * abs(turn)
    puppet.moves.copy_(start)[:, tips, 0] = angles.gather(0, errors.argmin(0, keepdim=True))[0]


def reorder(level: Level) -> None:
    """Move each part to the place within its layer that fits the drawings best."""
    puppet, count = level.puppet, len(level.puppet.parts)
    everywhere = puppet.strokes(level.grid, margin=0)
    cells = everywhere.slots // count * len(level.grid) + everywhere.blocks
    for part in range(count):
        strokes = everywhere.where(torch.isin(cells, cells[everywhere.slots % count == part]))
        met, blocks = (strokes.slots % count).unique(return_counts=True)
        most = blocks.argsort(descending=True, stable=True)[: max(MOST_TRIALS // count, 4)]
        options = [puppet.looks]
        for rival in sorted(met[most].tolist()):
            if rival != part and (puppet.layers[:, rival] == puppet.layers[:, part]).any():
                order = puppet.looks.order.astype(float)
                order[part] = order[rival] + 0.5 * np.sign(order[rival] - order[part])
                options.append(replace(puppet.looks, order=order.argsort().argsort()))
        if len(options) > 1:
            errors = []
            for looks in options:
                puppet.looks = looks
                errors.append(level.errors(strokes).mean().item() + REORDER_COST * (looks is not options[0]))
            puppet.looks = options[int(np.argmin(errors))]
