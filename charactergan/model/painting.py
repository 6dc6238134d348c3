"""Composing warped parts, for fitting and for rendering alike.

Only the small square blocks that a part touches are computed, so the cost follows the character's
area, not its canvas. The warp is taken at a block's corners and interpolated inside it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from charactergan.core.device import to_device
from charactergan.model.atlas import Atlas
from charactergan.model.blocks import Blocks
from charactergan.model.parts import Indices
from charactergan.model.warp import Warp

BLOCK_RADIUS = 0.85  # of its side: half of the diagonal, and some more for a bend that squeezes the part


@dataclass(frozen=True, eq=False)
class Strokes:
    """Pairs of a part and a block that it touches: all [stroke]."""

    slots: Tensor  # pose * parts + part
    blocks: Tensor
    tiles: Tensor

    def where(self, chosen: Tensor) -> "Strokes":
        return self.at(chosen.nonzero()[:, 0])

    def at(self, indices: Tensor) -> "Strokes":
        return Strokes(*(each.index_select(0, indices) for each in (self.slots, self.blocks, self.tiles)))


def joined(strokes: Sequence[Strokes]) -> Strokes:
    return Strokes(*map(torch.cat, zip(*((s.slots, s.blocks, s.tiles) for s in strokes), strict=True)))


@dataclass(frozen=True, eq=False)
class Stack:
    """Strokes in painting order: the nearest of each cell, then the second of those that have one, ..."""

    slots: Tensor  # [stroke]
    corners: Tensor  # [2, corner, stroke]
    addressing: Tensor  # [4, 2, stroke], see `Atlas.addressing`
    counts: list[int]  # strokes at each depth
    cells: Tensor  # [cell]: picture * blocks + block, deepest stack first
    side: int


def clearance_of(alpha: Tensor) -> Tensor:
    """How many texels each is from any that is not transparent."""
    clear = (alpha < 0.004).to(torch.uint8).cpu().numpy()
    return torch.from_numpy(cv2.distanceTransform(clear, cv2.DIST_L2, 3)).to(alpha.device)


@torch.no_grad()
def find_strokes(warp: Warp, tiles: Tensor, atlas: Atlas, clearance: Tensor, grid: Blocks) -> Strokes:
    """Every block that the parts of one pose touch, each part drawn with its tile."""
    centres, affine = grid.centres(tiles.device), warp.affine[0]
    low, high = to_device(atlas.boxes, tiles.device)[tiles].chunk(2, 1)
    slack = (high - low) / 2 + warp.bends[0].flatten(2).abs().amax(2) + _block_radii(warp, grid)[:, None]
    offsets = (affine[:, 2] - (low + high) / 2).T.reshape(-1, 1)
    from_middle = torch.addmm(offsets, affine[:, :2].permute(2, 0, 1).flatten(0, 1), centres)
    x, y = from_middle.abs_().sub_(slack.T.reshape(-1, 1)).chunk(2)
    slots, blocks = (torch.maximum(x, y) < 0).nonzero(as_tuple=True)

    near = Strokes(slots, blocks, tiles.index_select(0, slots))
    return near.where(touching(near, warp, atlas, clearance, grid))


def touching(strokes: Strokes, warp: Warp, atlas: Atlas, clearance: Tensor, grid: Blocks) -> Tensor:
    """[stroke]: whether it may leave a mark."""
    slots, centres = strokes.slots, grid.centres(clearance.device).index_select(1, strokes.blocks)
    gain, offset, low, high = atlas.addresses(strokes.tiles)
    address = warp.apply(slots, centres[:, None])[:, 0].mul_(gain).add_(offset)
    inside = address.clamp(low, high)
    away = F.grid_sample(
        clearance[None, None], inside.T[None, None], "nearest", align_corners=False
    ).flatten()
    away = torch.maximum(away * atlas.texel, ((address - inside) / gain).abs_().amax(0))
    return away < _block_radii(warp, grid).index_select(0, slots) + atlas.texel


def _block_radii(warp: Warp, grid: Blocks) -> Tensor:
    """[part], in the parts' frames."""
    return warp.affine[0, :, :2].norm(dim=1).amax(1) * (BLOCK_RADIUS * grid.side * grid.step)


def stack_strokes(strokes: Strokes, pictures: Indices, depths: Indices, atlas: Atlas, grid: Blocks) -> Stack:
    """Sort strokes, given each [pose, part]'s picture to go into and its depth (more is nearer)."""
    slots = strokes.slots.cpu().numpy()
    cells = pictures.ravel()[slots] * len(grid) + strokes.blocks.cpu().numpy()
    by_cell = np.argsort(cells * (depths.max() + 1) - depths.ravel()[slots])
    first = np.flatnonzero(np.diff(cells[by_cell], prepend=-1))
    distinct, heights = cells[by_cell[first]], np.diff(first, append=len(cells))
    deepest_first = np.argsort(-heights.astype(np.int16), kind="stable")
    counts = [int((heights > depth).sum()) for depth in range(heights.max(initial=1))]
    order = by_cell[
        np.concatenate([first[deepest_first[:count]] + depth for depth, count in enumerate(counts)])
    ]

    device = strokes.slots.device
    strokes = strokes.at(to_device(order, device))
    addressing = atlas.addresses(strokes.tiles)
    painted = to_device(distinct[deepest_first], device)
    return Stack(strokes.slots, grid.corners(strokes.blocks), addressing, counts, painted, grid.side)


def locate(stack: Stack, warp: Warp) -> Tensor:
    """[stroke, sample, 2]: where each sample lies in the atlas, as `grid_sample` takes it."""
    gain, offset, low, high = stack.addressing
    corners = torch.addcmul(offset[:, None], warp.apply(stack.slots, stack.corners), gain[:, None])
    samples = corners.mT @ _interpolation(stack.side, corners.device)
    # Onto the tile's transparent border, where there is no gradient to lose.
    samples.detach().clamp_min_(low[..., None]).clamp_max_(high[..., None])
    return torch.stack(samples.unbind(), -1)


def paint(stack: Stack, addresses: Tensor, textures: Tensor) -> Tensor:
    """[channel, cell, sample], premultiplied, from `textures` [channel, height, width] with alpha last."""
    sampled = F.grid_sample(textures[None], addresses[None], align_corners=False)[0]
    colour, alpha = sampled.split([len(textures) - 1, 1])
    inks = torch.cat([colour * alpha, alpha]).split(stack.counts, 1)
    clears = (1 - alpha).split(stack.counts, 1)
    behind = inks[-1]
    for ink, clear in zip(inks[-2::-1], clears[-2::-1], strict=True):
        over, alone = ink.split([behind.shape[1], ink.shape[1] - behind.shape[1]], 1)
        behind = torch.cat([torch.addcmul(over, clear[:, : behind.shape[1]], behind), alone], 1)
    return behind


@cache
def _interpolation(side: int, device: torch.device) -> Tensor:
    """[corner, sample]: bilinear weights."""
    with torch.inference_mode(False):
        across = (torch.arange(side, device=device) + 0.5) / side
        line = torch.stack([1 - across, across])
        return torch.kron(line, line)
