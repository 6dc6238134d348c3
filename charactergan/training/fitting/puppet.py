"""What is being fitted: shared textures, and a nudge and a bend for each part in each drawing."""

from dataclasses import replace

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from charactergan.model.atlas import Atlas
from charactergan.model.looks import find_looks
from charactergan.model.painting import Blocks, Stack, Strokes, find_strokes, stack_strokes, support_of
from charactergan.model.parts import find_parts
from charactergan.model.warp import BEND_GRID, Warp, affine_of, nudged
from charactergan.training.fitting.examples import Examples
from charactergan.training.fitting.first_guess import find_cores, first_order, first_textures

BEND_LEVELS = (3, 5, BEND_GRID)


class Puppet:
    def __init__(self, examples: Examples, texel: float, device: torch.device) -> None:
        self.examples = examples
        self.device = device
        self.parts = find_parts(examples.skeleton, examples.points, examples.size)
        self.cores = find_cores(examples, self.parts)
        self.looks = find_looks(examples.skeleton, self.parts, first_order(examples, self.parts))
        self.layers = np.array([pose.layers for pose in examples.poses])[:, self.parts.owner]
        self.tiles = self._tensor(self.looks.tiles(examples.skeleton, examples.poses))

        atlas, textures = first_textures(
            examples, self.parts, self.cores, self.looks.depths(self.layers), texel
        )
        self.atlas = Atlas.pack(atlas.boxes[self.looks.tile_part], texel)
        of_parts = Atlas(texel, atlas.corner[self.looks.tile_part], atlas.slots[self.looks.tile_part])
        self.textures = self.atlas.resampled(textures, of_parts).to(
            device
        )  # [4, height, width], straight alpha
        self.reach = self._tensor(atlas.boxes).float()

        self.placed = affine_of(self.parts.place(examples.points), device)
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

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values).to(self.device)

    def nudges(self) -> Tensor:
        return self.moves / self.lever

    def warp(self) -> Warp:
        *coarse, bends = self.bend_levels
        for level, upsampling in zip(coarse, self._upsampling, strict=True):
            bends = bends + (level.flatten(3) @ upsampling).view_as(bends)
        return Warp(nudged(self.placed, self.nudges()), bends - bends.mean(0), self.reach)

    def strokes(self, grid: Blocks, margin: int) -> Strokes:
        support = support_of(self.textures[3].detach(), margin + grid.side // 2)
        with torch.no_grad():
            warp = self.warp()
        found = []
        # A drawing at a time bounds the memory.
        for d in range(len(self.examples)):
            one = replace(warp, affine=warp.affine[d : d + 1], bends=warp.bends[d : d + 1])
            strokes = find_strokes(one, self.tiles[d], self.atlas, support, grid)
            found.append((strokes.slots + d * len(self.parts), strokes.blocks, strokes.tiles))
        return Strokes(*map(torch.cat, zip(*found, strict=True)))

    def stack(self, strokes: Strokes, grid: Blocks) -> Stack:
        """One picture per drawing."""
        drawings = np.indices(self.layers.shape)[0]
        return stack_strokes(strokes, drawings, self.looks.depths(self.layers), self.atlas, grid)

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
