"""The order of the fit: coarse to fine, with the searches while they are cheap."""

from collections.abc import Callable

import torch

from charactergan.model.guide import Guide
from charactergan.training.fitting.details import fit_details, no_details
from charactergan.training.fitting.examples import Examples
from charactergan.training.fitting.finishing import guide_of
from charactergan.training.fitting.level import Level
from charactergan.training.fitting.puppet import Puppet
from charactergan.training.fitting.search import reorder, turn_tips
from charactergan.training.fitting.tidying import UNDERLAP, continue_underneath, remove_specks
from charactergan.training.pace import Pace

STAGE = "Learning the parts"
COARSEST = 36  # texels across the character's size
# At the coarsest level: steps, bend levels, stiffness, and the share of the fit's time.
OPENING = (30, 0, 3, 0.07), (30, 1, 3, 0.07), (60, 2, 2, 0.11)
STEPS_PER_LEVEL = 160
MARGIN = 0.04  # in character sizes: room around a tile for its part to grow into


def fit_guide(
    examples: Examples, pace: Pace, share: float, device: torch.device, on_rough: Callable[[Guide], None]
) -> Guide:
    """Takes `share` of the run. `on_rough` gets guides that can be posed, the first within seconds."""
    halvings = (examples.size / COARSEST / 2**level for level in range(8))
    coarsest, *finer = [*(texel for texel in halvings if texel > 1.3), 1.0]
    puppet = Puppet(examples, coarsest, device)
    level = Level(puppet)
    for stretch, (steps, bend_levels, stiffness, time) in enumerate(OPENING):
        if stretch:
            turn_tips(level)
            reorder(level)
        level.fit(pace.steps(STAGE, steps, share * time), bend_levels, stiffness)

    share *= 1 - sum(time for *_, time in OPENING)
    costs = {texel: max(1, examples.size / texel / 144) ** 1.5 for texel in finer or [1.0]}
    for stretch, (texel, cost) in enumerate(costs.items()):
        remove_specks(puppet)
        puppet.repack(texel, examples.size * MARGIN * (1 if stretch else 2))
        on_rough(guide_of(puppet, no_details(puppet)))
        Level(puppet).fit(
            pace.steps(STAGE, STEPS_PER_LEVEL, share * cost / sum(costs.values())), bend_levels=3
        )
    remove_specks(puppet)
    puppet.repack(1.0, examples.size * UNDERLAP)
    continue_underneath(puppet)
    return guide_of(puppet, fit_details(puppet))
