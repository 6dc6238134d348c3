"""From a puppet, which knows only the drawn poses, to a guide, which can take any."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from charactergan.model.guide import Guide
from charactergan.model.likeness import fit_likeness, hops_to_parts
from charactergan.model.parts import Complex, Floats, as_complex, as_pairs
from charactergan.model.steadying import find_steadying
from charactergan.model.warp import Warp, nudged
from charactergan.training.fitting.puppet import Puppet

PROBES = 40


def guide_of(puppet: Puppet, details: Tensor | None) -> Guide:
    parts, drawn, skeleton = puppet.parts, puppet.examples.points, puppet.examples.skeleton
    warp, nudges, placement = puppet.warp(), puppet.nudges(), parts.place(drawn)
    hops = hops_to_parts(skeleton, parts)

    steadying = find_steadying(placement, drawn, _through(warp, drawn[:, None]), hops, parts.size)
    shapes = _shapes(puppet, nudges, warp.bends)
    steadied = _shapes(puppet, nudges.new_tensor(steadying.nudges(placement, drawn)), warp.bends * 0)
    gain = ((shapes * steadied).sum((1, 2)) / ((steadied**2).sum((1, 2)) + 1e-6)).clip(0, 1)[:, None]
    steadying = replace(steadying, gain=gain)

    if details is None:
        details = torch.zeros(len(drawn), *puppet.textures.shape, dtype=torch.int8, device=puppet.device)
    return Guide(
        skeleton,
        puppet.looks,
        puppet.atlas,
        (puppet.textures * 255).round() / 255,
        details,
        puppet.tiles.cpu().numpy(),
        fit_likeness(parts, drawn, hops, shapes - gain[..., None] * steadied),
        steadying,
        (nudges - nudges.new_tensor(steadying.nudges(placement, drawn))).transpose(0, 1).contiguous(),
        ((warp.bends * 32).round() / 32).transpose(0, 1).contiguous(),  # round numbers compress
        puppet.reach,
    )


def _through(warp: Warp, points: Complex) -> Complex:
    """Points that broadcast to [drawing, part, n], each taken into its part."""
    shape = warp.affine.shape[:2]
    pairs = warp.affine.new_tensor(as_pairs(points)).expand(*shape, -1, 2).flatten(0, 1)
    moved = warp.apply(torch.arange(len(pairs), device=pairs.device), pairs)
    return as_complex(moved.unflatten(0, shape).cpu().numpy().astype(float))


def _shapes(puppet: Puppet, nudges: Tensor, bends: Tensor) -> Floats:
    """[part, drawing, feature]: how nudges and bends move some opaque texels from their mean places."""
    probes = []
    for part in range(len(puppet.parts)):
        opaque = (puppet.textures[3][puppet.atlas.windows[part]] > 0.5).cpu().numpy()
        spots = np.append(puppet.atlas.centres(part)[opaque], 0)
        probes.append(spots[np.linspace(0, len(spots) - 1, PROBES).astype(int)])
    identity = torch.eye(3, 2, device=puppet.device).expand_as(puppet.placed)
    moved = _through(Warp(nudged(identity, nudges), bends, puppet.reach), np.array(probes))
    return as_pairs(moved - moved.mean(0)).reshape(*moved.shape[:2], -1).swapaxes(0, 1)
