"""Where each tile, which is one picture of a part, lies in the atlas."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.core.canvas import Canvas, Pixels, reframed, union
from charactergan.core.packing import smallest
from charactergan.core.plane import Complex

BORDER = 2  # transparent texels around a tile, as far as the cubic filter reads
LONGEST_SIDE = 32_000  # that OpenCV samples from


@dataclass(frozen=True, eq=False)
class Layout:
    boxes: list[Canvas]  # [tile], what it covers in the bind pose, in texels
    places: list[Canvas]  # [tile], in the atlas

    @classmethod
    def of(cls, boxes: Sequence[Canvas], step: int = 1) -> "Layout":
        """For boxes in pixels, and texels that are `step` pixels wide."""
        grown = [box.in_samples(step).grown(BORDER) for box in boxes]
        sizes = [(box.width, box.height) for box in grown]
        side = min(max(np.sum(sizes, 0)), LONGEST_SIDE)
        corners = smallest(sizes, int(side), 0, False).corners
        return cls(grown, [Canvas(*corner, *size) for corner, size in zip(corners, sizes, strict=True)])

    @cached_property
    def atlas(self) -> Canvas:
        return union([Canvas(0, 0, 1, 1), *self.places])

    @cached_property
    def windows(self) -> list[tuple[slice, slice]]:
        return [place.slices_in(self.atlas) for place in self.places]

    @cached_property
    def shifts(self) -> Complex:
        """[tile]: from the bind pose, in texels, to the atlas."""
        pairs = zip(self.boxes, self.places, strict=True)
        return np.array([complex(place.left - box.left, place.top - box.top) for box, place in pairs])

    def packed(self, pictures: Sequence[ArtLayer]) -> Pixels:
        atlas = np.zeros((self.atlas.height, self.atlas.width, 4), np.uint8)
        for picture, box, window in zip(pictures, self.boxes, self.windows, strict=True):
            atlas[window] = reframed(picture.pixels, picture.box, box)
        return atlas
