"""The guide: a pose drawn with the parts that were learned from the drawings, one picture per layer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from charactergan.character.canvas import Canvas
from charactergan.character.pose import Pose
from charactergan.character.skeleton import Skeleton
from charactergan.model.atlas import Atlas
from charactergan.model.likeness import Likeness
from charactergan.model.looks import Looks, nearest_layers
from charactergan.model.painting import (
    Blocks,
    Strokes,
    find_strokes,
    locate,
    paint,
    stack_strokes,
    support_of,
)
from charactergan.model.parts import Floats, Indices, Parts, as_complex
from charactergan.model.steadying import Steadying
from charactergan.model.warp import Warp, affine_of, nudged

import os


def E(name, default):
    return float(os.environ.get(name, default))


DETAIL_UNIT = 1 / 127
DRAWINGS_MIXED = 3


@dataclass(frozen=True, eq=False)
class Posed:
    """A pose, worked out for every part."""

    warp: Warp  # of one pose
    tiles: Indices  # [part]
    layers: Indices  # [part]
    distances: Floats  # [part, drawing], in character sizes; infinite to a drawing in another state
    box: Canvas  # holds every part, loosely


@dataclass(frozen=True, eq=False)
class Cover:
    strokes: Strokes
    grid: Blocks
    reach: Canvas  # the strokes and a margin; the grid is this, rounded up


@dataclass(frozen=True, eq=False)
class Guide:
    skeleton: Skeleton
    looks: Looks
    atlas: Atlas
    textures: Tensor  # [4, height, width], 0 to 1, straight alpha
    details: Tensor  # [drawing, 4, height, width] int8: what the textures miss in each drawing
    drawn_tiles: Indices  # [drawing, part]
    likeness: Likeness
    steadying: Steadying
    nudges: Tensor  # [part, drawing, 4], beyond the steadying
    bends: Tensor  # [part, drawing, 2, BEND_GRID, BEND_GRID]
    reach: Tensor  # see `Warp`

    @property
    def parts(self) -> Parts:
        return self.likeness.parts

    @property
    def block_side(self) -> int:
        return 4 if self.parts.size < 130 else 8

    @cached_property
    def _support(self) -> Tensor:
        alpha = self.textures[3] + self.details[:, 3].amax(0) * DETAIL_UNIT
        return support_of(alpha, int(np.ceil(0.7 * self.block_side / self.atlas.texel)))

    def pose(self, pose: Pose, weights: Floats | None = None) -> Posed:
        """`pose` has no hidden keypoint. `weights` [part, drawing] overrule the likeness."""
        points = as_complex(pose.points)
        placement = self.parts.place(points)
        likely, distances = self.likeness.weigh(placement, points)
        mix = self.bends.new_tensor(likely if weights is None else weights)[:, None]
        nudges = (mix @ self.nudges)[:, 0] + mix.new_tensor(self.steadying.nudges(placement, points))
        bends = (mix @ self.bends.flatten(2)).view_as(self.bends[:, 0])
        warp = Warp(nudged(affine_of(placement, mix.device), nudges)[None], bends[None], self.reach)
        tiles = self.looks.tiles(self.skeleton, [pose])[0]
        distances = np.where(self.drawn_tiles.T == tiles[:, None], distances, np.inf)
        return Posed(warp, tiles, np.array(pose.layers)[self.parts.owner], distances, self._box(warp, tiles))

    def _box(self, warp: Warp, tiles: Indices) -> Canvas:
        affine = warp.affine[0].cpu().numpy()
        slack = warp.bends[0].flatten(2).abs().amax(2).cpu().numpy()
        boxes = self.atlas.boxes[tiles] + np.hstack([-slack, slack])
        corners = boxes[:, [[0, 1], [2, 1], [0, 3], [2, 3]]]
        return Canvas.around(((corners - affine[:, 2:]) @ np.linalg.inv(affine[:, :2])).reshape(-1, 2))

    def cover(self, posed: Posed, margin: int, step: int) -> Cover:
        """What a pose touches, on a grid with a margin around it and its edges at multiples of `step`.

        The grid so lies alike for all poses, and a part that does not move does not flicker.
        """
        loose = Blocks.over(posed.box.snapped(self.block_side), self.block_side)
        tiles = torch.from_numpy(posed.tiles).to(self.textures.device)
        strokes = find_strokes(posed.warp, tiles, self.atlas, self._support, loose)
        blocks = strokes.blocks.cpu().numpy()
        places = np.stack(np.divmod(blocks, loose.columns)[::-1], 1) * loose.side + (loose.left, loose.top)
        touched = np.vstack([places, places + loose.side - 1]) if len(blocks) else np.zeros((1, 2))
        reach = Canvas.around(touched).grown(margin)
        grid = Blocks.over(reach.snapped(max(step, loose.side)), loose.side)
        columns, rows = ((places - (grid.left, grid.top)) // grid.side).T
        return Cover(
            replace(strokes, blocks=strokes.blocks.new_tensor(rows * grid.columns + columns)), grid, reach
        )

    def draw(self, posed: Posed, cover: Cover, layers: Sequence[int]) -> Tensor:
        """[layer, 4, height, width] over the cover's grid, premultiplied."""
        strokes, grid = cover.strokes, cover.grid
        pictures = nearest_layers(layers, posed.layers)
        stack = stack_strokes(strokes, pictures, self.looks.depths(posed.layers), self.atlas, grid)
        return grid.join(
            paint(stack, locate(stack, posed.warp), self._dressed(posed)), stack.cells, len(layers)
        )

    def _dressed(self, posed: Posed) -> Tensor:
        """The textures, with the details of the drawings that each part is near."""
        textures = self.textures.clone()
        weights = detail_weights(posed.distances) * DETAIL_UNIT
        for part, drawing in zip(*np.nonzero(weights > 0.02 * DETAIL_UNIT), strict=True):
            window = self.atlas.windows[posed.tiles[part]]
            textures[:, *window].add_(self.details[drawing, :, *window], alpha=weights[part, drawing])
        return textures.clamp_(0, 1)


def detail_weights(distances: Floats) -> Floats:
    """[part, drawing]: all of a drawing's details at its own pose, none far from it, and no jump between."""
    closeness = 1 / (distances + 1e-5) ** E("DPOW", 2)
    ranked = np.sort(np.pad(closeness, ((0, 0), (DRAWINGS_MIXED, 0))), 1)
    closeness = (closeness - ranked[:, -DRAWINGS_MIXED - 1, None]).clip(min=0)
    return closeness / (closeness.sum(1, keepdims=True) + 1 / E("DRANGE", 0.04) ** E("DPOW", 2))
