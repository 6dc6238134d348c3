"""Taking specks and haze off the parts, and continuing their colours under transparency."""

import cv2
import numpy as np
import torch

from charactergan.training.fitting.filling import filled
from charactergan.training.fitting.puppet import Puppet

# An island stays if it is solid and its side is this share of the character's size: a halo, not a speck.
ISLAND = 0.07


def tidy(puppet: Puppet) -> None:
    least = (ISLAND * puppet.parts.size / puppet.atlas.texel) ** 2
    for window in puppet.atlas.windows:
        texture = puppet.textures[:, *window]
        alpha = texture[3].cpu().numpy()
        _, labels = cv2.connectedComponents((alpha > 0.3).astype(np.uint8))
        solid = np.bincount(labels.ravel(), alpha.ravel() ** 2)
        solid[0] = -1
        kept = (solid >= min(least, solid.max())) & (solid > 0)
        near = cv2.dilate(kept[labels].astype(np.uint8), np.ones((3, 3), np.uint8))
        texture[3] *= torch.from_numpy(near).to(texture.device)
        seen = torch.from_numpy(near).to(texture.device).float()
        texture[:3] = filled(texture[:3], seen)
