"""From a puppet, which knows only the drawn poses, to a guide, which can take any."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from charactergan.core.plane import Floats, as_pairs
from charactergan.model.details import Details
from charactergan.model.guide import Guide
from charactergan.model.likeness import fit_likeness, hops_to_parts
from charactergan.model.steadying import find_steadying
from charactergan.model.warp import Warp, nudged
from charactergan.training.fitting.puppet import Puppet
from charactergan.training.fitting.seams import find_stitches

PROBES = 40


def guide_of(puppet: Puppet, details: Details) -> Guide:
    parts, drawn, skeleton = puppet.parts, puppet.examples.points, puppet.examples.skeleton
    warp, nudges, placement = puppet.warp(), puppet.nudges(), parts.place(drawn)
    hops = hops_to_parts(skeleton, parts)

    steadying = find_steadying(placement, drawn, warp.through(drawn[:, None]), hops, parts.size)
    shapes = _shapes(puppet, nudges, warp.bends)
    steadied = _shapes(puppet, nudges.new_tensor(steadying.nudges(placement, drawn)), warp.bends * 0)
    gain = ((shapes * steadied).sum((1, 2)) / ((steadied**2).sum((1, 2)) + 1e-6)).clip(0, 1)[:, None]
    steadying = replace(steadying, gain=gain)

    return Guide(
        skeleton,
        puppet.looks,
        puppet.atlas,
        (puppet.textures * 255).round() / 255,
        details,
        fit_likeness(parts, drawn, hops, shapes - gain[..., None] * steadied),
        steadying,
        (nudges.cpu().numpy() - steadying.nudges(placement, drawn)).swapaxes(0, 1).copy(),
        ((warp.bends.cpu().numpy().astype(float) * 32).round() / 32)
        .swapaxes(0, 1)
        .copy(),  # round numbers compress
        puppet.reach,
        find_stitches(puppet, warp),
    )


def _shapes(puppet: Puppet, nudges: Tensor, bends: Tensor) -> Floats:
    """[part, drawing, feature]: how nudges and bends move some opaque texels from their mean places."""
    probes = []
    for part in range(len(puppet.parts)):
        opaque = (puppet.textures[3][puppet.atlas.windows[part]] > 0.5).cpu().numpy()
        spots = np.append(puppet.atlas.centres(part)[opaque], 0)
        probes.append(spots[np.linspace(0, len(spots) - 1, PROBES).astype(int)])
    identity = torch.eye(3, 2, device=puppet.device).expand_as(puppet.placed)
    moved = Warp(nudged(identity, nudges), bends, puppet.reach).through(np.array(probes))
    return as_pairs(moved - moved.mean(0)).reshape(*moved.shape[:2], -1).swapaxes(0, 1)
