"""A guided pass in arrays of fixed sizes, so that a GPU can replay it without a word from Python.

The window is rounded up to one of a few sizes. There is room for so many strokes at each depth; what a pose
does not need is left blank, and a pose that needs more gets it and is drawn again. Neither changes a pixel.
"""

import threading
from functools import lru_cache, partial

import numpy as np
import torch
from torch import Tensor

from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.cuda_graph import CudaGraph
from charactergan.core.device import to_device
from charactergan.model.blocks import Blocks
from charactergan.model.details import DRAWINGS_MIXED, detail_weights
from charactergan.model.guide import Guide
from charactergan.model.looks import nearest_layers
from charactergan.model.model import Model
from charactergan.model.painting import Stack, Strokes, locate, paint, touching
from charactergan.model.warp import Warp
from charactergan.network.generator import SIZE_STEP
from charactergan.rendering.passes import Pass, Passes

WINDOWS_KEPT = 6
LARGEST_WINDOW = 768**2  # each recording holds on to its memory, which a laptop's card has little of
SPARE_ROOM = 1.5


class FixedPasses(Passes):
    def __init__(self, model: Model, guide: Guide) -> None:
        super().__init__(model)
        self._guide, self._lock = guide, threading.Lock()
        self._room = np.eye(len(guide.parts), dtype=np.int64)[0]  # [depth]
        owners = np.zeros(guide.atlas.shape, np.int64)
        for part, window in zip(guide.looks.tile_part, guide.atlas.windows, strict=True):
            owners[window] = part
        self._owners = to_device(owners, model.device)  # each texel's part
        self._recording = lru_cache(WINDOWS_KEPT)(self._new_recording)

    def run(self, asked: Pass) -> Pixels:
        posed, window = asked.posed, asked.window
        assert posed
        if window.width * window.height > LARGEST_WINDOW:
            return super().run(asked)
        affine = posed.warp.affine.numpy().astype(float)
        affine[:, :, 2] += (window.left, window.top) @ affine[:, :, :2]
        layers = nearest_layers(self.model.info.layers, posed.layers)
        nearest_first = np.argsort(-self._guide.looks.depths(posed.layers))
        weights = detail_weights(posed.distances)
        drawings = np.argsort(-weights[0])[:, :DRAWINGS_MIXED]
        inputs = (
            affine,
            posed.warp.bends,
            np.vstack([nearest_first, posed.tiles, np.where(asked.kept[layers], layers, -1), drawings.T]),
            np.take_along_axis(weights, drawings[None], 2).swapaxes(1, 2),
            asked.blobs,
            np.array(asked.strength, float),
        )
        with self._lock:
            while True:
                picture, needed = self._recording(_rounded_up(window.width), _rounded_up(window.height))(
                    *inputs
                )
                counts = needed.cpu().numpy()
                if (counts <= self._room).all():
                    return picture[: window.height].cpu().numpy()
                # A stack may get one deeper, too.
                wanted = SPARE_ROOM * counts + np.append(0, counts[:-1]) / 8
                self._room = np.maximum(self._room, np.ceil(wanted).astype(np.int64))
                self._recording.cache_clear()

    def _new_recording(self, width: int, height: int) -> CudaGraph[tuple[Tensor, Tensor]]:
        size = Canvas(0, 0, width, height)
        cells = len(self._guide.grid(size)) * len(self.model.info.layers)
        counts = self._room[self._room > 0].clip(max=cells).tolist()
        places = np.array([(cell, depth) for depth, count in enumerate(counts) for cell in range(count)]).T
        return CudaGraph(
            partial(self._drawn, size, counts, to_device(places, self.model.device)), self.model.device
        )

    def _drawn(
        self,
        size: Canvas,
        counts: list[int],
        places: Tensor,
        affine: Tensor,
        bends: Tensor,
        numbers: Tensor,
        weights: Tensor,
        blobs: Tensor,
        strength: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """The picture, and the room that it needs."""
        guide = self._guide
        warp, grid = Warp(affine, bends, guide.reach), guide.grid(size)
        stack, needed = self._stacked(warp, grid, counts, places, *numbers[:3])
        painted = paint(stack, locate(stack, warp), self._detailed(numbers[3:], weights))
        blocks = grid.spread(painted, stack.cells, len(self.model.info.layers))
        return self._generated(size, blobs, self._guided(blocks, grid), strength), needed

    def _stacked(
        self,
        warp: Warp,
        grid: Blocks,
        counts: list[int],
        places: Tensor,
        nearest_first: Tensor,
        tiles: Tensor,
        layers: Tensor,
    ) -> tuple[Stack, Tensor]:
        """`places` [2, stroke] are each stroke's row of the stack and its depth."""
        guide, (rows, depths) = self._guide, places
        count = partial(torch.arange, device=tiles.device)
        slots = nearest_first.repeat(len(grid))
        every = Strokes(slots, count(len(slots)) // len(tiles), tiles[slots])
        touches = touching(every, warp, guide.atlas, guide.clearance, grid).view(len(grid), -1)
        in_layer = layers[nearest_first] == count(len(self.model.info.layers))[:, None, None]
        ranks = (touches & in_layer).flatten(0, 1).cumsum(1, dtype=torch.int32)  # [cell, part, nearest first]
        heights = ranks[:, -1]
        cells = heights.argsort(descending=True, stable=True)[: counts[0]]
        found = (ranks[cells[rows]] <= depths[:, None]).sum(1)
        slots = nearest_first[found.clamp(max=len(tiles) - 1)]
        # A blank stroke reads only the atlas's transparent corner.
        addressing = guide.atlas.addresses(tiles[slots]).masked_fill(found == len(tiles), -1)
        stack = Stack(slots, grid.corners(cells[rows] % len(grid)), addressing, counts, cells, grid.side)
        return stack, (heights > count(len(tiles))[:, None]).sum(1)

    def _detailed(self, drawings: Tensor, weights: Tensor) -> Tensor:
        """`drawings` are [choice, part], and `weights` [kind, choice, part]."""
        details, textures = self._guide.details, self._guide.textures
        chosen = drawings[:, None, self._owners].expand(-1, 4, -1, -1)
        for stored, shares in zip((details.like, details.exact), weights, strict=True):
            textures = textures + (stored.gather(0, chosen) * shares[:, None, self._owners]).sum(0)
        return textures


def _rounded_up(length: int) -> int:
    """To 2 or 3 times a power of two."""
    step = max(SIZE_STEP, 2 ** (length.bit_length() - 2))
    return -(-length // step) * step
