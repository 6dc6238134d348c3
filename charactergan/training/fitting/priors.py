"""What decides between puppets that give the drawings equally well.

The weights are relative to a data gradient of about one on a texel that every drawing shows.
"""

import torch
from torch import Tensor

from charactergan.model.warp import BEND_GRID, Warp
from charactergan.training.fitting.puppet import Puppet

# Geometry.
STRETCHING = 0.04
CURVING_RADIUS = 0.12  # in character sizes: bends tighter than this cost more than they stretch
MOVING, TURNING = 0.05, 0.01
# Textures.
CORE, CORE_BONUS = 0.95, 0.05  # this share of a part's discs is opaque unless the drawings object
AREA, REMOTENESS = 0.02, 0.1  # elsewhere, opacity costs, and more so away from the bone
HALF_TRANSPARENCY = 0.04
ROUGH_COLOUR, ROUGH_ALPHA = 0.01, 0.03
DIFFERING = 0.03  # a tile differs from its part's first only where the drawings insist


class Priors:
    def __init__(self, puppet: Puppet) -> None:
        self._puppet = puppet
        self._interior = puppet.atlas.interior().to(puppet.device)
        cost = torch.zeros(puppet.atlas.shape)
        for tile, window in enumerate(puppet.atlas.windows):
            part, centres = puppet.looks.tile_part[tile], puppet.atlas.centres(tile)
            outside = torch.from_numpy(puppet.cores.distance(part, centres)) / puppet.parts.size
            core = torch.from_numpy(puppet.cores.depth(part, centres)) < CORE
            cost[window] = torch.where(core, -CORE_BONUS, AREA + REMOTENESS * outside.clamp(0, 0.3))
        self._opacity_cost = cost.to(puppet.device)
        self._roughness = puppet.textures.new_tensor([ROUGH_COLOUR] * 3 + [ROUGH_ALPHA])[:, None, None]

        spacing = (puppet.reach[:, 2:] - puppet.reach[:, :2]).mean(1) / (BEND_GRID - 1)
        self._curving = (CURVING_RADIUS * puppet.parts.size / spacing[:, None, None]) ** 2
        same = torch.eye(BEND_GRID, device=puppet.device)
        slope, curve = (same.diff(n, 0).T @ same.diff(n, 0) for n in (1, 2))
        self._membrane = torch.kron(slope, same) + torch.kron(same, slope)
        self._plate = torch.kron(curve, same) + torch.kron(same, curve) + 2 * torch.kron(slope, slope)

    def on_geometry(self, warp: Warp) -> Tensor:
        bends, moves = warp.bends.flatten(3), self._puppet.moves
        bending = ((bends @ self._membrane + bends @ self._plate * self._curving) * bends).sum()
        moving = MOVING * moves[..., 1:].square().sum() + TURNING * moves[..., 0].square().sum()
        drift = moves.mean(0).square().sum()  # what all drawings share belongs in the texture
        return ((STRETCHING * bending + moving) / len(moves) + drift) / self._puppet.atlas.texel**2

    @torch.no_grad()
    def add_texture_gradient(self) -> None:
        """By hand, which takes a fraction of the passes over the atlas that autograd would."""
        textures, gradient = self._puppet.textures, self._puppet.textures.grad
        assert gradient is not None
        gradient[3] += self._opacity_cost + HALF_TRANSPARENCY * (1 - 2 * textures[3])
        down, across = (_soft_sign(textures.diff(dim=dim)).mul_(self._roughness) for dim in (1, 2))
        gradient[:, 1:] += down
        gradient[:, :-1] -= down
        gradient[:, :, 1:] += across
        gradient[:, :, :-1] -= across

        windows = self._puppet.atlas.windows
        for tile, part in enumerate(self._puppet.looks.tile_part):
            if tile != part:
                pull = _soft_sign(textures[:, *windows[tile]] - textures[:, *windows[part]]) * DIFFERING
                gradient[:, *windows[tile]] += pull
                gradient[:, *windows[part]] -= pull

    @torch.no_grad()
    def keep_in_range(self) -> None:
        self._puppet.textures.clamp_(0, 1)[3] *= self._interior


def _soft_sign(differences: Tensor) -> Tensor:
    return differences.mul_(10).clamp_(-1, 1)
