"""Pictures cut into small squares, so that work is spent only where the character is."""

from dataclasses import dataclass
from functools import cache

import torch
import torch.nn.functional as F
from torch import Tensor

from charactergan.core.canvas import Canvas


def block_side(size: float) -> int:
    """For a character of `size` samples: small enough to follow its bends."""
    return 4 if size < 130 else 8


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
    def over(cls, box: Canvas, side: int, step: int = 1) -> "Blocks":
        """`box` counts samples that are `step` pixels apart."""
        return cls(box.left * step, box.top * step, box.height // side, box.width // side, side, step)

    def __len__(self) -> int:
        return self.rows * self.columns

    def centres(self, device: torch.device) -> Tensor:
        """[2, block] on the canvas."""
        x, y = (
            (torch.arange(count, device=device) + 0.5) * (self.side * self.step) + start
            for count, start in ((self.columns, self.left), (self.rows, self.top))
        )
        return torch.stack(torch.meshgrid(x, y, indexing="xy")).flatten(1)

    def corners(self, blocks: Tensor) -> Tensor:
        """[2, corner, n] on the canvas."""
        centres = self.centres(blocks.device).index_select(1, blocks)
        return centres[:, None].add(_square(blocks.device), alpha=self.side * self.step)

    def split(self, pictures: Tensor) -> Tensor:
        """[picture, channel, height, width] as [channel, picture * block, sample]."""
        tiled = pictures.unflatten(2, (self.rows, self.side)).unflatten(4, (self.columns, self.side))
        return tiled.permute(1, 0, 2, 4, 3, 5).reshape(pictures.shape[1], -1, self.side**2)

    def spread(self, values: Tensor, cells: Tensor, count: int) -> Tensor:
        """[count, channel, block, sample], empty but for `values` [channel, cell, sample] at `cells`."""
        pictures = values.new_zeros(len(values), count * len(self), values.shape[2])
        return pictures.index_copy_(1, cells, values).unflatten(1, (count, -1)).transpose(0, 1)

    def join(self, values: Tensor, shrink: int = 1) -> Tensor:
        """[picture, channel, block, sample] as [picture, channel, height, width], channels last in memory."""
        if shrink > 1:
            values = (values.transpose(0, 1) @ _pooling(self.side, shrink, values.device)).transpose(0, 1)
        side = self.side // shrink
        tiled = values.unflatten(3, (side, side)).unflatten(2, (self.rows, self.columns))
        joined = torch.stack(tiled.transpose(3, 4).unbind(1), -1)
        return joined.view(len(values), self.rows * side, self.columns * side, -1).permute(0, 3, 1, 2)


@cache
def _square(device: torch.device) -> Tensor:
    return torch.tensor([[-0.5, 0.5, -0.5, 0.5], [-0.5, -0.5, 0.5, 0.5]], device=device)[..., None]


@cache
def _pooling(side: int, shrink: int, device: torch.device) -> Tensor:
    with torch.inference_mode(False):
        return F.avg_pool2d(torch.eye(side**2, device=device).view(-1, side, side), shrink).flatten(1)
