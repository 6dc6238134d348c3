"""Cleaning the parts where the drawings do not decide: specks, haze, and what is always hidden."""

from functools import reduce

import cv2
import numpy as np
import torch

from charactergan.training.fitting.filling import filled
from charactergan.training.fitting.puppet import Puppet

# An island stays if it is solid and its side is this share of the character's size: a halo, not a speck.
ISLAND = 0.07
# How far, likewise, a part is continued under those that cover it, so that no crack opens between them.
UNDERLAP = 0.07


def remove_specks(puppet: Puppet) -> None:
    least = (ISLAND * puppet.parts.size / puppet.atlas.texel) ** 2
    for window in puppet.atlas.windows:
        texture = puppet.textures[:, *window]
        alpha = texture[3].cpu().numpy()
        labels = np.asarray(cv2.connectedComponents((alpha > 0.3).astype(np.uint8))[1], np.intp)
        solid = np.bincount(labels.ravel(), alpha.ravel() ** 2)
        solid[0] = -1
        kept = (solid >= min(least, solid.max())) & (solid > 0)
        near = texture.new_tensor(cv2.dilate(kept[labels].astype(np.uint8), np.ones((3, 3), np.uint8)))
        texture[3] *= near
        texture[:3] = filled(texture[:3], near)


def continue_underneath(puppet: Puppet) -> None:
    """Grow each part a little where no drawing would show it, and colour the hidden from the seen."""
    reach = UNDERLAP * puppet.parts.size / puppet.atlas.texel
    exposure = reduce(torch.add, puppet.exposures(int(reach) + 2, apart=True))
    hidden = (1 - exposure / 0.5).clamp(0, 1)
    inside = puppet.atlas.interior().to(puppet.device)
    for window in puppet.atlas.windows:
        texture = puppet.textures[:, *window]
        shown = (texture[3] * exposure[window] > 0.3).cpu().numpy()
        if not shown.any():
            continue
        away = cv2.distanceTransform((~shown).astype(np.uint8), cv2.DIST_L2, 5)
        grown = (reach - texture.new_tensor(away)).clamp(0, 1) * hidden[window] * inside[window]
        opened = cv2.morphologyEx(
            torch.maximum(grown, texture[3]).cpu().numpy(), cv2.MORPH_OPEN, np.ones((3, 3))
        )
        known = (1 - hidden[window]) * (texture[3] > 0.02)
        solid = known * (texture[3] > 0.9)
        texture[:3] = filled(texture[:3], solid + 1e-4 * known).lerp(texture[:3], 1 - hidden[window])
        texture[3] = torch.maximum(texture[3], texture.new_tensor(opened))
