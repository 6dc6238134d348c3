"""The order of the fit: coarse to fine, with the searches while they are cheap."""

from collections.abc import Callable

import torch

from charactergan.model.guide import Guide
from charactergan.training.fitting.details import fit_details
from charactergan.training.fitting.examples import Examples
from charactergan.training.fitting.finishing import guide_of
from charactergan.training.fitting.level import E, Level, fit_level, targets_of
from charactergan.training.fitting.puppet import Puppet
from charactergan.training.fitting.search import reorder, turn_tips
from charactergan.training.fitting.tidying import tidy
from charactergan.training.pace import Pace

STAGE = "Learning the parts"
COARSEST = 36  # texels across the character's size


def fit_puppet(
    examples: Examples, pace: Pace, share: float, device: torch.device, on_rough: Callable[[Puppet], None]
) -> Puppet:
    texels = [examples.size / COARSEST / 2**level for level in range(8)]
    texels = [texel for texel in texels if texel > 1.3] + [1.0]
    finer = texels[1:] or texels
    puppet = Puppet(examples, texels[0], device)
    S = E("S", 1)

    grid = examples.grid(texels[0], 4)
    targets = targets_of(puppet, grid)
    for bend_levels in range(2):
        steps = pace.steps(STAGE, int(30 * S), share * 0.07)
        fit_level(puppet, Level(texels[0], bend_levels, stiffness=3), grid, targets, steps)
        turn_tips(puppet, grid, targets)
        reorder(puppet, grid, targets)
    fit_level(
        puppet, Level(texels[0], 2, stiffness=2), grid, targets, pace.steps(STAGE, int(60 * S), share * 0.11)
    )

    costs = [max(1, examples.size / texel / 144) ** 1.5 for texel in finer]
    for texel, cost in zip(finer, costs, strict=True):
        tidy(puppet)
        puppet.repack(texel, examples.size * (0.08 if texel == finer[0] else 0.04))
        grid = examples.grid(texel, 4 if examples.size / texel < 130 else 8)
        steps = pace.steps(STAGE, int(160 * S), share * 0.75 * cost / sum(costs))
        fit_level(puppet, Level(texel, 3), grid, targets_of(puppet, grid), steps)
        if texel == finer[0] != finer[-1]:
            on_rough(puppet)
    tidy(puppet)
    puppet.repack(1.0, examples.size * 0.02)
    return puppet


def fit_guide(
    examples: Examples, pace: Pace, share: float, device: torch.device, on_rough: Callable[[Guide], None]
) -> Guide:
    """`on_rough` gets a guide that can be posed, within seconds."""
    puppet = fit_puppet(examples, pace, share, device, lambda rough: on_rough(guide_of(rough, None)))
    return guide_of(puppet, fit_details(puppet))
