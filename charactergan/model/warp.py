"""The map from the canvas into each part's texture: a placement, a nudge and a smooth bend."""

from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from charactergan.model.parts import Complex, Placement, as_complex, as_pairs

BEND_GRID = 13


@dataclass(frozen=True, eq=False)
class Warp:
    affine: Tensor  # [pose, part, 3, 2]: the images of x, y and 1
    bends: Tensor  # [pose, part, 2, BEND_GRID, BEND_GRID], in pixels, across each part's `reach`
    reach: Tensor  # [part, (left, top, right, bottom)] in the part's frame

    def apply(self, slots: Tensor, points: Tensor) -> Tensor:
        """Take `points` [n, m, 2] on the canvas into the parts `slots` [n], each pose * parts + part."""
        affine = self.affine.flatten(0, 1).index_select(0, slots)[:, None]
        local = points[..., :1] * affine[:, :, 0] + points[..., 1:] * affine[:, :, 1] + affine[:, :, 2]

        # All bends are read as one tall picture.
        bends = self.bends.permute(2, 0, 1, 3, 4).reshape(1, 2, -1, BEND_GRID)
        reach = self.reach[slots % len(self.reach), None]
        across = ((local.detach() - reach[..., :2]) / (reach[..., 2:] - reach[..., :2])).clamp_(0, 1)
        across[..., 1] = (across[..., 1] * (BEND_GRID - 1) + slots[:, None] * BEND_GRID) / (
            bends.shape[2] - 1
        )
        return local + F.grid_sample(bends, across[None] * 2 - 1, align_corners=True)[0].permute(1, 2, 0)

    def through(self, points: Complex) -> Complex:
        """`apply` for every part at once, on points that broadcast to [pose, part, n]."""
        shape = self.affine.shape[:2]
        pairs = self.affine.new_tensor(as_pairs(points)).expand(*shape, -1, 2).flatten(0, 1)
        moved = self.apply(torch.arange(len(pairs), device=pairs.device), pairs)
        return as_complex(moved.unflatten(0, shape).cpu().numpy().astype(float))

    def inverse(self, points: Complex, steps: int) -> Complex:
        """[pose, part, n]: where `points` [part, n] of the parts are on the canvas."""
        back = np.linalg.inv(self.affine[:, :, :2].cpu().numpy())
        seen = as_complex((as_pairs(points) - self.affine[:, :, 2:].cpu().numpy()) @ back)
        for _ in range(steps):
            seen += 0.8 * as_complex(as_pairs(points - self.through(seen)) @ back)
        return seen


def affine_of(placement: Placement) -> Tensor:
    """[..., part, 3, 2], from the canvas into the parts' frames; in float64, on the CPU."""
    images = placement.to_part(np.array([1, 1j, 0]))
    images[..., :2] -= images[..., 2:]
    return torch.from_numpy(as_pairs(images))


def nudged(affine: Tensor, nudges: Tensor) -> Tensor:
    """Follow `affine` by nudges [..., 4]: a turn in radians, a log stretch, then a shift in x and y."""
    turn, stretch, _, _ = nudges[..., None].unbind(-2)
    x, y = affine[..., 0] * stretch.exp(), affine[..., 1]
    turned = torch.stack([x * turn.cos() - y * turn.sin(), x * turn.sin() + y * turn.cos()], -1)
    return turned + F.pad(nudges[..., None, 2:], (0, 0, 2, 0))
