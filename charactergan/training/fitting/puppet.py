"""What is being fitted: shared textures, and a nudge and a bend for each part in each drawing."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from charactergan.model.atlas import Atlas
from charactergan.model.blocks import Blocks
from charactergan.model.looks import find_looks
from charactergan.model.painting import (
    Stack,
    Strokes,
    clearance_of,
    find_strokes,
    joined,
    locate,
    paint,
    stack_strokes,
)
from charactergan.model.parts import find_parts
from charactergan.model.warp import BEND_GRID, Warp, affine_of, nudged
from charactergan.training.fitting.cels import CelBlocks, find_cels
from charactergan.training.fitting.examples import Examples
from charactergan.training.fitting.first_guess import find_cores, first_order, first_textures
from charactergan.training.fitting.flips import flipped_parts

BEND_LEVELS = (3, 5, BEND_GRID)


class Puppet:
    def __init__(self, examples: Examples, texel: float, device: torch.device) -> None:
        self.examples = examples
        self.device = device
        self.parts = find_parts(examples.skeleton, examples.points, examples.size)
        self.cels = find_cels(examples, self.parts)
        self.cores = find_cores(examples, self.parts)
        flipped = flipped_parts(self.parts, examples.pictures, examples.points)
        order = first_order(examples, self.parts, self.cels)
        self.looks = find_looks(
            examples.skeleton, self.parts, examples.poses, examples.turned, flipped, order
        )
        self.layers = np.array([pose.layers for pose in examples.poses])[:, self.parts.owner]

        depths = self.looks.depths(self.layers)
        self.atlas, textures = first_textures(
            examples, self.parts, self.cores, self.cels, self.looks, depths, texel
        )
        self.textures = textures.to(device)  # [4, height, width], straight alpha
        self.reach = self.textures.new_tensor(self.atlas.boxes[: len(self.parts)])

        self.placed = affine_of(self.parts.place(examples.points)).float().to(device)
        shape = len(examples), len(self.parts)
        # In pixels at the part's rim, so that one learning rate suits all four.
        self.moves = torch.zeros(*shape, 4, device=device)
        rim = (self.reach[:, 2:] - self.reach[:, :2]).amax(1, keepdim=True) / 3
        self.lever = torch.cat([rim, rim, torch.ones_like(rim), torch.ones_like(rim)], 1)
        self.bend_levels = [torch.zeros(*shape, 2, side, side, device=device) for side in BEND_LEVELS]
        self._upsampling = [
            F.interpolate(
                torch.eye(side**2).view(-1, 1, side, side), BEND_GRID, mode="bicubic", align_corners=True
            )
            .flatten(1)
            .to(device)
            for side in BEND_LEVELS[:-1]
        ]

    def nudges(self) -> Tensor:
        return self.moves / self.lever

    def warp(self) -> Warp:
        *coarse, bends = self.bend_levels
        for level, upsampling in zip(coarse, self._upsampling, strict=True):
            bends = bends + (level.flatten(3) @ upsampling).view_as(bends)
        return Warp(nudged(self.placed, self.nudges()), bends - bends.mean(0), self.reach)

    def strokes(self, grid: Blocks, margin: int) -> Strokes:
        clearance = clearance_of(self.textures[3].detach()) - margin
        with torch.no_grad():
            warp = self.warp()
        found = []
        # A drawing at a time bounds the memory.
        for d in range(len(self.examples)):
            one = replace(warp, affine=warp.affine[d : d + 1], bends=warp.bends[d : d + 1])
            strokes = find_strokes(
                one, torch.from_numpy(self.looks.drawn_tiles[d]).to(self.device), self.atlas, clearance, grid
            )
            found.append(replace(strokes, slots=strokes.slots + d * len(self.parts)))
        return joined(found)

    def stack(self, strokes: Strokes, grid: Blocks, apart: bool = False) -> Stack:
        """One picture per drawing or, `apart`, per cel."""
        pictures = self.cels.of_part if apart and self.cels else np.indices(self.layers.shape)[0]
        return stack_strokes(strokes, pictures, self.looks.depths(self.layers), self.atlas, grid)

    def stacks(self, grid: Blocks, margin: int, apart: bool = False) -> Iterator[Stack]:
        """One for each drawing."""
        strokes = self.strokes(grid, margin)
        for drawing in range(len(self.examples)):
            yield self.stack(strokes.where(strokes.slots // len(self.parts) == drawing), grid, apart)

    def exposures(self, margin: int, apart: bool = False) -> Iterator[Tensor]:
        """For each drawing [height, width]: about 1 where nothing covers a texel, were it opaque.

        `apart`, what a cel shows counts as uncovered.
        """
        warp, alpha = self.warp(), self.textures[3:].clamp(min=1e-3)
        as_sampled = F.avg_pool2d(alpha, 3, 1, 1).lerp(alpha, 0.4)
        probe, grid = torch.zeros_like(alpha, requires_grad=True), self.examples.grid(self.atlas.texel, 8)
        cels = CelBlocks(self.cels, grid, self.device) if apart and self.cels else None
        for stack in self.stacks(grid, margin, apart):
            seen = paint(stack, locate(stack, warp), torch.cat([probe, alpha]))[0]
            known = seen * cels.at(stack.cells)[1] if cels else seen
            yield (torch.autograd.grad(known.sum(), probe)[0] / as_sampled)[0]

    def repack(self, texel: float, margin: float) -> None:
        """Crop the tiles to what they hold, plus a margin in pixels, at a new resolution."""
        held: list[list[np.ndarray]] = [[centres] for centres in self.cores.centres]
        for tile, window in enumerate(self.atlas.windows):
            opaque = (self.textures[3][window] > 0.05).cpu().numpy()
            held[self.looks.tile_part[tile]].append(self.atlas.centres(tile)[opaque])
        spots = [np.concatenate(spots) for spots in held]
        boxes = np.array([(s.real.min(), s.imag.min(), s.real.max(), s.imag.max()) for s in spots])
        atlas = Atlas.pack((boxes + np.array([-1, -1, 1, 1]) * margin)[self.looks.tile_part], texel)
        self.textures = atlas.resampled(self.textures.detach(), self.atlas)
        self.textures[3] *= atlas.interior().to(self.device)
        self.atlas = atlas
