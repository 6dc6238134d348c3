"""Art with few colours and hard edges, whose frames keep to those colours."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from charactergan.core.canvas import Pixels

Palette = NDArray[np.uint8]  # [colour, 3]; empty for any other art

MOST_COLOURS = 64


def palette_of(pictures: Sequence[Pixels]) -> Palette:
    colours = np.zeros(0, np.uint32)
    for picture in pictures:
        colours = np.union1d(colours, picture[picture[..., 3] > 0].view(np.uint32))
        if len(colours) > MOST_COLOURS or colours.view(np.uint8)[3::4].min(initial=255) < 255:
            return np.zeros((0, 3), np.uint8)
    return colours.view(np.uint8).reshape(-1, 4)[:, :3]


def in_palette(pixels: Pixels, palette: Palette) -> Pixels:
    """With no palette, the picture as it is."""
    if not len(palette):
        return pixels
    solid = pixels[..., 3] > 127
    colours = palette.astype(np.float32)
    nearest = ((colours**2).sum(1) - 2 * pixels[solid, :3].astype(np.float32) @ colours.T).argmin(1)
    snapped = np.zeros_like(pixels)
    snapped[solid] = np.pad(palette, ((0, 0), (0, 1)), constant_values=255)[nearest]
    return snapped
