"""The guide: a pose drawn with the parts that were learned from the drawings, one picture per layer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import torch
from torch import Tensor

from charactergan.character.canvas import Canvas
from charactergan.character.pose import Pose
from charactergan.character.skeleton import Skeleton
from charactergan.model.atlas import Atlas
from charactergan.model.blocks import Blocks, block_side
from charactergan.model.details import Details
from charactergan.model.likeness import Likeness
from charactergan.model.looks import Looks, nearest_layers, state_numbers
from charactergan.model.painting import clearance_of, find_strokes, locate, paint, stack_strokes
from charactergan.model.parts import Indices, Parts
from charactergan.model.steadying import Steadying
from charactergan.model.stitches import Stitcher, Stitches
from charactergan.model.warp import Warp, affine_of, nudged
from charactergan.plane import Complex, Floats, as_complex, as_pairs

OUTLINE_POINTS = 96
FAINT = 0.02  # less alpha than this is not worth a stroke


@dataclass(frozen=True, eq=False)
class Posed:
    """A pose, worked out for every part."""

    warp: Warp  # of one pose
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
        warp = Warp(
            affine[None].float().to(self.reach.device), self.reach.new_tensor(bends[None]), self.reach
        )

        tiles = self.looks.choose(state_numbers(self.skeleton, pose), turned, distances)
        distances[tiles[:, None] != self.looks.drawn_tiles.T] = np.inf
        return Posed(warp, tiles, np.array(pose.layers)[self.parts.owner], distances)

    def grid(self, box: Canvas) -> Blocks:
        """The box's edges are multiples of 8, so blocks lie alike in all poses and still parts stay still."""
        return Blocks.over(box, block_side(self.parts.size))

    def box(self, posed: Posed) -> Canvas:
        """Holds the parts' outlines, and a little more for what lies between the points taken on them."""
        outlines = posed.warp.inverse(self._outlines[posed.tiles], steps=2)
        return Canvas.around(as_pairs(outlines.ravel())).grown(2 + round(self.parts.size / 100))

    def draw(self, posed: Posed, grid: Blocks, layers: Sequence[int], detailed: bool = True) -> Tensor:
        """[layer, 4, block, sample], premultiplied."""
        tiles = torch.from_numpy(posed.tiles).to(self.textures.device)
        strokes = find_strokes(posed.warp, tiles, self.atlas, self._clearance, grid)
        stack = stack_strokes(
            strokes, nearest_layers(layers, posed.layers), self.looks.depths(posed.layers), self.atlas, grid
        )
        windows = [self.atlas.windows[tile] for tile in posed.tiles]
        textures = self.details.added(self.textures, windows, posed.distances) if detailed else self.textures
        return grid.spread(paint(stack, locate(stack, posed.warp), textures), stack.cells, len(layers))

    @cached_property
    def _stitcher(self) -> Stitcher:
        return Stitcher(self.stitches, self.reach.cpu().numpy(), self.parts.size)

    @cached_property
    def _widest_alpha(self) -> Tensor:
        return self.textures[3] + self.details.most_alpha()

    @cached_property
    def _clearance(self) -> Tensor:
        return clearance_of(self._widest_alpha - FAINT)

    @cached_property
    def _outlines(self) -> Complex:
        """[tile, point]: corners of the outline's convex hull, and points evenly along the outline."""
        seen = (self._widest_alpha > 0.1).to(torch.uint8).cpu().numpy()
        outlines = []
        for tile, window in enumerate(self.atlas.windows):
            outline = self.atlas.outline(tile, seen[window])
            hull = as_complex(cv2.convexHull(as_pairs(outline).astype(np.float32))[:, 0].astype(float))
            outlines.append(
                np.hstack(
                    [
                        line[np.linspace(0, len(line) - 1, OUTLINE_POINTS // 2).astype(int)]
                        for line in (hull, outline)
                    ]
                )
            )
        return np.array(outlines)
