"""The map from the canvas into each part's texture: a placement, a nudge and a smooth bend."""

from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from charactergan.core.device import to_device
from charactergan.core.plane import Complex, as_complex, as_pairs
from charactergan.model.parts import Placement

BEND_GRID = 13


@dataclass(frozen=True, eq=False)
class Warp:
    affine: Tensor  # [pose, part, 3, 2]: the images of x, y and 1
    bends: Tensor  # [pose, part, 2, BEND_GRID, BEND_GRID], in pixels, across each part's `reach`
    reach: Tensor  # [part, (left, top, right, bottom)] in the part's frame

    def to(self, device: torch.device) -> "Warp":
        return Warp(*(to_device(each, device) for each in (self.affine, self.bends, self.reach)))

    def apply(self, slots: Tensor, points: Tensor) -> Tensor:
        """Take `points` [2, m, n] on the canvas into the parts `slots` [n], each pose * parts + part.

        Torch vectorises only along the last axis, so that is the long one.
        """
        per_x, per_y, origin = (
            self.affine.reshape(-1, 6).T.contiguous().index_select(1, slots).view(3, 2, 1, -1)
        )
        local = torch.addcmul(torch.addcmul(origin, per_x, points[0]), per_y, points[1])

        # All bends are read as one tall picture.
        bends = self.bends.permute(2, 0, 1, 3, 4).reshape(1, 2, -1, BEND_GRID)
        low, high = self.reach.T.repeat(1, len(self.affine)).index_select(1, slots).view(2, 2, 1, -1)
        x, y = ((local.detach() - low) / (high - low)).clamp_(0, 1)
        y = (y * (BEND_GRID - 1) + slots * BEND_GRID) / (bends.shape[2] - 1)
        return (
            local + F.grid_sample(bends, torch.stack([x, y], -1)[None].mul_(2).sub_(1), align_corners=True)[0]
        )

    def through(self, points: Complex) -> Complex:
        """`apply` for every part at once, on points that broadcast to [pose, part, n]."""
        shape = self.affine.shape[:2]
        rows = np.broadcast_to(points, (*shape, points.shape[-1])).reshape(shape.numel(), -1).T
        slots = torch.arange(shape.numel(), device=self.affine.device)
        x, y = self.apply(slots, self.affine.new_tensor(np.stack([rows.real, rows.imag]))).cpu().numpy()
        return (x + 1j * y).T.reshape(*shape, -1).astype(complex)

    def inverse(self, points: Complex, steps: int) -> Complex:
        """[pose, part, n]: where `points` [part, n] of the parts are on the canvas."""
        affine = self.affine.cpu().numpy()
        per_x, per_y = np.moveaxis(as_complex(np.linalg.inv(affine[:, :, :2])), -1, 0)[..., None]
        miss, seen = points - as_complex(affine[:, :, 2:]), np.zeros(1, complex)
        for _ in range(steps):
            seen = seen + miss.real * per_x + miss.imag * per_y
            miss = 0.8 * (points - self.through(seen))
        return seen + miss.real * per_x + miss.imag * per_y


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
