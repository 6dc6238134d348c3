"""All textures of a character in one picture, so that one `grid_sample` reads them."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from charactergan.core.plane import Complex, Floats, as_complex
from charactergan.model.parts import Indices


@dataclass(frozen=True, eq=False)
class Atlas:
    """The layout only. A tile is one part in one state; its outermost texels are always transparent."""

    texel: float  # its side, in pixels
    corner: Floats  # [tile, 2], the tile's top left in its part's frame
    slots: Indices  # [tile, 4]: left, top, width, height in texels

    @classmethod
    def pack(cls, boxes: Floats, texel: float) -> "Atlas":
        """Lay out tiles that hold `boxes` [tile, (left, top, right, bottom)], on shelves."""
        first = np.floor(boxes[:, :2] / texel) - 1
        sizes = (np.ceil(boxes[:, 2:] / texel) + 1 - first).astype(np.int64)
        widths = np.linspace(sizes[:, 0].max(), sizes[:, 0].sum(), 40)
        layouts = (cls(texel, first * texel, _shelved(sizes, int(width))) for width in widths)
        return min(layouts, key=lambda atlas: atlas.shape[0] * atlas.shape[1])

    def __len__(self) -> int:
        return len(self.slots)

    @cached_property
    def shape(self) -> tuple[int, int]:
        width, height = (self.slots[:, :2] + self.slots[:, 2:]).max(0).tolist()
        return height, width

    @cached_property
    def boxes(self) -> Floats:
        return np.hstack([self.corner, self.corner + self.slots[:, 2:] * self.texel])

    @cached_property
    def windows(self) -> list[tuple[slice, slice]]:
        return [(slice(y, y + height), slice(x, x + width)) for x, y, width, height in self.slots.tolist()]

    def centres(self, tile: int) -> Complex:
        """[height, width]: where each texel of a tile lies in its part's frame."""
        rows, columns = np.indices(self.slots[tile, :1:-1].tolist()) + 0.5
        return complex(*self.corner[tile]) + (columns + 1j * rows) * self.texel

    def outline(self, tile: int, mask: np.ndarray) -> Complex:
        """Points around a tile's `mask`, a texel apart, in its part's frame; at least one."""
        contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
        texels = np.vstack(contours)[:, 0] if contours else self.slots[tile, None, 2:] / 2
        return as_complex(self.corner[tile] + (texels + 0.5) * self.texel)

    def interior(self) -> Tensor:
        """[height, width]: 1 where a texel may be opaque."""
        inside = torch.zeros(self.shape)
        for window in self.windows:
            inside[window][1:-1, 1:-1] = 1
        return inside

    @cached_property
    def addressing(self) -> Tensor:
        """[tile, 4, 2]: the gain and offset from a part's frame to `grid_sample`'s, then its two limits."""
        gain = 2 / np.array(self.shape[::-1])
        start, end = self.slots[:, :2], self.slots[:, :2] + self.slots[:, 2:]
        offset = (start - self.corner / self.texel) * gain - 1
        rows = gain / self.texel, offset, (start + 0.5) * gain - 1, (end - 0.5) * gain - 1
        return torch.tensor(np.stack(np.broadcast_arrays(*rows), 1), dtype=torch.float32)

    def addresses(self, tiles: Tensor) -> Tensor:
        """[4, 2, n]: the `addressing` of these tiles."""
        if tiles.device not in self._address_tables:
            self._address_tables[tiles.device] = self.addressing.flatten(1).T.contiguous().to(tiles.device)
        return self._address_tables[tiles.device].index_select(1, tiles).unflatten(0, (4, 2))

    @cached_property
    def _address_tables(self) -> dict[torch.device, Tensor]:
        return {}

    def resampled(self, textures: Tensor, source: "Atlas") -> Tensor:
        """`textures` [channel, height, width], laid out by `source`, in this layout."""
        grid = torch.full((*self.shape, 2), -1.0)
        for tile, window in enumerate(self.windows):
            gain, offset, low, high = source.addressing[tile]
            centres = torch.view_as_real(torch.from_numpy(self.centres(tile))).float()
            grid[window] = (centres * gain + offset).clamp(low, high)
        return F.grid_sample(textures[None], grid[None].to(textures.device), align_corners=False)[0]


def _shelved(sizes: Indices, shelf_width: int) -> Indices:
    places = np.zeros_like(sizes)
    x = y = bottom = 0
    for tile in np.argsort(-sizes[:, 1], kind="stable"):
        if x + sizes[tile, 0] > shelf_width:
            x, y = 0, bottom
        places[tile] = x, y
        x, bottom = x + sizes[tile, 0], max(bottom, y + sizes[tile, 1])
    return np.hstack([places, sizes])
