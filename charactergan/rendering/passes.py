"""The part of a frame that runs on the device: the guide's layers, then the generator."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.device import to_device
from charactergan.core.plane import Floats
from charactergan.model.blocks import Blocks
from charactergan.model.guide import Posed
from charactergan.model.model import Model
from charactergan.network.conditioning import blob_maps
from charactergan.network.generator import Guided, composed


@dataclass(frozen=True, eq=False)
class Pass:
    window: Canvas
    posed: Posed | None  # of a model with a guide
    kept: NDArray[np.bool_]  # [layer], those to draw
    blobs: Floats  # see `KeypointMaps.blobs`
    strength: float  # of the generator's correction


class Passes:
    def __init__(self, model: Model) -> None:
        self.model = model

    def run(self, asked: Pass) -> Pixels:
        """Premultiplied, from the window's top left corner on."""
        model, window, guide = self.model, asked.window, None
        if model.guide and asked.posed:
            grid = model.guide.grid(window)
            blocks = model.guide.draw(asked.posed, grid, model.info.layers)
            for index in np.flatnonzero(~asked.kept):
                blocks[index] = 0
            guide = self._guided(blocks, grid)
        return (
            self._generated(window, to_device(asked.blobs, model.device), guide, asked.strength).cpu().numpy()
        )

    def _guided(self, blocks: Tensor, grid: Blocks) -> Guided:
        small = grid.join(blocks, self.model.info.design.map_step)
        return Guided(small[None], grid.join(composed(blocks[None])))

    def _generated(
        self, size: Canvas, blobs: Tensor, guide: Guided | None, strength: Tensor | float
    ) -> Tensor:
        step = self.model.info.design.map_step
        maps = blob_maps(blobs, size.height // step, size.width // step)
        return as_bytes(self.model.generator(maps[None], guide, strength)[0])


def as_bytes(picture: Tensor) -> Tensor:
    """[4, height, width] as [height, width, 4]. It overwrites `picture`."""
    return picture.permute(1, 2, 0).mul_(255).add_(0.5).clamp_(0, 255).to(torch.uint8).contiguous()
