"""The guide: a pose drawn with the parts that were learned from the drawings, one picture per layer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from charactergan.core.canvas import Canvas
from charactergan.core.device import to_device
from charactergan.core.plane import Floats, as_complex
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.model.atlas import Atlas
from charactergan.model.blocks import Blocks, block_side
from charactergan.model.details import Details
from charactergan.model.likeness import Likeness
from charactergan.model.looks import Looks, nearest_layers, state_numbers
from charactergan.model.outlines import Outlines
from charactergan.model.painting import clearance_of, find_strokes, locate, paint, stack_strokes
from charactergan.model.parts import Indices, Parts
from charactergan.model.steadying import Steadying
from charactergan.model.stitches import Stitcher, Stitches
from charactergan.model.warp import Warp, affine_of, nudged

FAINT = 0.02  # less alpha than this is not worth a stroke


@dataclass(frozen=True, eq=False)
class Posed:
    """A pose, worked out for every part."""

    warp: Warp  # of one pose, on the CPU
    tiles: Indices  # [part]
    layers: Indices  # [part]
    distances: Floats  # [part, drawing], in character sizes; infinite to a drawing with another tile


@dataclass(frozen=True, eq=False)
class Guide:
    skeleton: Skeleton
    looks: Looks
    atlas: Atlas
    textures: Tensor  # [4, height, width], 0 to 1, straight alpha
    details: Details
    likeness: Likeness
    steadying: Steadying
    nudges: Floats  # [part, drawing, 4], beyond the steadying
    bends: Floats  # [part, drawing, 2, BEND_GRID, BEND_GRID]
    reach: Tensor  # see `Warp`
    stitches: Stitches

    @property
    def parts(self) -> Parts:
        return self.likeness.parts

    def pose(self, pose: Pose, turned: bool, weights: Floats | None = None) -> Posed:
        """`pose` has no hidden keypoint. `weights` [part, drawing] overrule the likeness."""
        points = as_complex(pose.points)
        placement = self.parts.place(points)
        likely, distances = self.likeness.weigh(placement, points)
        weights = likely if weights is None else weights
        nudges = (weights[:, None] @ self.nudges)[:, 0] + self.steadying.nudges(placement, points)
        affine = nudged(affine_of(placement), torch.from_numpy(nudges))
        bends = (weights[:, None] @ self.bends.reshape(*weights.shape, -1)).reshape(self.bends[:, 0].shape)
        bends += self._stitcher.bends(affine.numpy(), weights).reshape(bends.shape)
        warp = Warp(affine[None].float(), torch.from_numpy(bends[None]).float(), self._reach)

        tiles = self.looks.choose(state_numbers(self.skeleton, pose), turned, distances)
        distances[tiles[:, None] != self.looks.drawn_tiles.T] = np.inf
        return Posed(warp, tiles, np.array(pose.layers)[self.parts.owner], distances)

    def grid(self, box: Canvas) -> Blocks:
        """The box's edges are multiples of 8, so blocks lie alike in all poses and still parts stay still."""
        return Blocks.over(box, block_side(self.parts.size))

    def box(self, posed: Posed) -> Canvas:
        """Holds the parts' outlines, and a little more for what lies between the points taken on them."""
        return self._outlines.box(posed.warp, posed.tiles).grown(2 + round(self.parts.size / 100))

    def draw(self, posed: Posed, grid: Blocks, layers: Sequence[int], detailed: bool = True) -> Tensor:
        """[layer, 4, block, sample], premultiplied."""
        warp, tiles = posed.warp.to(self.textures.device), to_device(posed.tiles, self.textures.device)
        strokes = find_strokes(warp, tiles, self.atlas, self.clearance, grid)
        stack = stack_strokes(
            strokes, nearest_layers(layers, posed.layers), self.looks.depths(posed.layers), self.atlas, grid
        )
        windows = [self.atlas.windows[tile] for tile in posed.tiles]
        textures = self.details.added(self.textures, windows, posed.distances) if detailed else self.textures
        return grid.spread(paint(stack, locate(stack, warp), textures), stack.cells, len(layers))

    @cached_property
    def _reach(self) -> Tensor:
        return self.reach.cpu()

    @cached_property
    def _stitcher(self) -> Stitcher:
        return Stitcher(self.stitches, self._reach.numpy(), self.parts.size)

    @cached_property
    def _widest_alpha(self) -> Tensor:
        return self.textures[3] + self.details.most_alpha()

    @cached_property
    def clearance(self) -> Tensor:
        return clearance_of(self._widest_alpha - FAINT)

    @cached_property
    def _outlines(self) -> Outlines:
        seen = (self._widest_alpha > 0.1).to(torch.uint8).cpu().numpy()
        return Outlines(self.atlas, seen, self._reach.numpy()[self.looks.tile_part])
