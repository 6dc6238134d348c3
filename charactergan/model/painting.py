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

from charactergan.character.canvas import Canvas
from charactergan.model.atlas import Atlas
from charactergan.model.parts import Indices
from charactergan.model.warp import Warp


@dataclass(frozen=True)
class Blocks:
    """A grid of blocks over a rectangle of the canvas."""

    left: int
    top: int
    rows: int
    columns: int
    side: int  # in samples
    step: float = 1.0  # pixels between samples

    @classmethod
    def over(cls, box: Canvas, side: int) -> "Blocks":
        return cls(box.left, box.top, box.height // side, box.width // side, side)

    @property
    def box(self) -> Canvas:
        """In samples."""
        return Canvas(self.left, self.top, self.columns * self.side, self.rows * self.side)

    def __len__(self) -> int:
        return self.rows * self.columns

    def corners(self, blocks: Tensor) -> Tensor:
        """[n, 4, 2] on the canvas."""
        cells = torch.stack([blocks % self.columns, blocks // self.columns], -1)[:, None]
        square = torch.tensor([[0.0, 0], [1, 0], [0, 1], [1, 1]]) * self.side * self.step
        return cells * (self.side * self.step) + (square + torch.tensor([self.left, self.top])).to(
            blocks.device
        )

    def split(self, pictures: Tensor) -> Tensor:
        """[picture, channel, height, width] as [channel, picture * block, sample]."""
        tiled = pictures.unflatten(2, (self.rows, self.side)).unflatten(4, (self.columns, self.side))
        return tiled.permute(1, 0, 2, 4, 3, 5).reshape(pictures.shape[1], -1, self.side**2)

    def join(self, values: Tensor, cells: Tensor, count: int) -> Tensor:
        """`count` pictures, channels last in memory, that are empty but for `values` at `cells`."""
        pictures = values.new_zeros(count * self.rows, self.side, self.columns, self.side, len(values))
        blocks = values.permute(1, 2, 0).unflatten(1, (self.side, self.side))
        pictures[cells // self.columns, :, cells % self.columns] = blocks
        return pictures.view(count, self.rows * self.side, self.columns * self.side, -1).permute(0, 3, 1, 2)


@dataclass(frozen=True, eq=False)
class Strokes:
    """Pairs of a part and a block that it touches: all [stroke]."""

    slots: Tensor  # pose * parts + part
    blocks: Tensor
    tiles: Tensor

    def where(self, chosen: Tensor) -> "Strokes":
        return Strokes(self.slots[chosen], self.blocks[chosen], self.tiles[chosen])


def joined(strokes: Sequence[Strokes]) -> Strokes:
    return Strokes(*map(torch.cat, zip(*((s.slots, s.blocks, s.tiles) for s in strokes), strict=True)))


@dataclass(frozen=True, eq=False)
class Stack:
    """Strokes in painting order: the nearest of each cell, then the second of those that have one, ..."""

    slots: Tensor  # [stroke]
    corners: Tensor  # [stroke, 4, 2]
    addressing: Tensor  # [stroke, 4, 2], see `Atlas.addressing`
    counts: list[int]  # strokes at each depth
    cells: Tensor  # [cell]: picture * blocks + block, deepest stack first
    side: int


def block_side(size: float) -> int:
    """For a character of `size` samples: small enough to follow its bends."""
    return 4 if size < 130 else 8


def support_of(alpha: Tensor, margin: int) -> Tensor:
    """The texels within `margin` of any that is not transparent."""
    seen = (alpha > 0.004).to(torch.uint8).cpu().numpy()
    return (
        torch.from_numpy(cv2.dilate(seen, np.ones((2 * margin + 1,) * 2, np.uint8))).bool().to(alpha.device)
    )


@torch.no_grad()
def find_strokes(warp: Warp, tiles: Tensor, atlas: Atlas, support: Tensor, grid: Blocks) -> Strokes:
    """Every block that the parts touch, each part [pose, part] drawn with its tile."""
    device = tiles.device
    tiles = tiles.flatten()
    corners = grid.corners(torch.arange(len(grid), device=device))
    affine = warp.affine.flatten(0, 1)
    boxes = torch.from_numpy(atlas.boxes).float().to(device)[tiles]
    slack = (
        warp.bends.flatten(0, 1).flatten(2).abs().amax(2)
        + affine[:, :2].abs().sum(1) * grid.side * grid.step / 2
    )
    from_middle = (
        affine[:, :2].mT @ corners.mean(1).T + (affine[:, 2] - (boxes[:, :2] + boxes[:, 2:]) / 2)[..., None]
    )
    outside = from_middle.abs_() - ((boxes[:, 2:] - boxes[:, :2]) / 2 + slack)[..., None]
    slots, blocks = (torch.maximum(outside[:, 0], outside[:, 1]) < 0).nonzero(as_tuple=True)

    near = Strokes(slots, blocks, tiles[slots])
    gain, offset, low, high = atlas.addressing.to(device)[near.tiles, :, None].unbind(1)
    address = (warp.apply(slots, corners[blocks]) * gain + offset).clamp_(low, high)
    texels = ((address + 1) * address.new_tensor(atlas.shape[::-1]) / 2).long()
    return near.where(support[texels[..., 1], texels[..., 0]].any(1).nonzero()[:, 0])


def stack_strokes(strokes: Strokes, pictures: Indices, depths: Indices, atlas: Atlas, grid: Blocks) -> Stack:
    """Sort strokes, given each [pose, part]'s picture to go into and its depth (more is nearer)."""
    slots = strokes.slots.cpu().numpy()
    cells = pictures.ravel()[slots] * len(grid) + strokes.blocks.cpu().numpy()
    by_cell = np.lexsort((-depths.ravel()[slots], cells))
    distinct, first, heights = np.unique(cells[by_cell], return_index=True, return_counts=True)
    deepest_first = np.argsort(-heights, kind="stable")
    counts = [int((heights > depth).sum()) for depth in range(heights.max(initial=1))]
    order = by_cell[
        np.concatenate([first[deepest_first[:count]] + depth for depth, count in enumerate(counts)])
    ]

    device = strokes.slots.device
    strokes = strokes.where(torch.from_numpy(order).to(device))
    addressing = atlas.addressing.to(device)[strokes.tiles]
    painted = torch.from_numpy(distinct[deepest_first]).to(device)
    return Stack(strokes.slots, grid.corners(strokes.blocks), addressing, counts, painted, grid.side)


def locate(stack: Stack, warp: Warp) -> Tensor:
    """[stroke, sample, 2]: where each sample lies in the atlas, as `grid_sample` takes it."""
    gain, offset, low, high = stack.addressing[:, :, None].unbind(1)
    corners = warp.apply(stack.slots, stack.corners) * gain + offset
    samples = corners.flatten(1) @ _interpolation(stack.side, corners.device)
    # Whole rows, since arithmetic on a last axis of two is not vectorised.
    spread = _interpolation(stack.side, corners.device).unflatten(0, (4, 2)).sum(0)
    with torch.no_grad():
        overshoot = samples - samples.clamp(low[:, 0] @ spread, high[:, 0] @ spread)
    return (samples - overshoot).unflatten(1, (-1, 2))


def paint(stack: Stack, addresses: Tensor, textures: Tensor) -> Tensor:
    """[channel, cell, sample], premultiplied, from `textures` [channel, height, width] with alpha last."""
    colour, alpha = F.grid_sample(textures[None], addresses[None], align_corners=False)[0].split(
        [len(textures) - 1, 1]
    )
    colour = F.pad(colour, (0, 0, 0, 0, 0, 1), value=1.0)
    behind = colour[:, :0]
    for front, cover in zip(
        colour.split(stack.counts, 1)[::-1], alpha.split(stack.counts, 1)[::-1], strict=True
    ):
        behind = torch.lerp(F.pad(behind, (0, 0, 0, front.shape[1] - behind.shape[1])), front, cover)
    return behind


@cache
def _interpolation(side: int, device: torch.device) -> Tensor:
    """[corner * 2, sample * 2]: bilinear weights, for x and y interleaved."""
    with torch.inference_mode(False):
        across = (torch.arange(side) + 0.5) / side
        line = torch.stack([1 - across, across])
        return torch.kron(torch.kron(line, line), torch.eye(2)).to(device)
