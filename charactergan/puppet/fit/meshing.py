"""A grid of triangles over each part."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.core.canvas import Canvas, reframed, union
from charactergan.core.masks import near
from charactergan.core.plane import Indices
from charactergan.puppet.fit.anatomy import Anatomy
from charactergan.puppet.fit.weights import skin_of
from charactergan.puppet.grid import Grid, grid_over
from charactergan.puppet.skinning import Skin

# In character sizes. A limb's cells are a share of its radius, within these bounds.
FINEST_CELL, WIDEST_CELL, CELL_PER_RADIUS = 0.03, 0.07, 0.55


def cell_side(anatomy: Anatomy, index: int) -> int:
    part = anatomy.parts[index]
    radius = anatomy.radii[list(part.keypoints)].min() / anatomy.size if part.kind == "limb" else np.inf
    return max(round(np.clip(CELL_PER_RADIUS * radius, FINEST_CELL, WIDEST_CELL) * anatomy.size), 2)


def grid_around(anatomy: Anatomy, index: int, pictures: Sequence[ArtLayer], margin: float, cell: int) -> Grid:
    """Over the part's paint, and `margin` pixels more. A blank part gets one cell at a keypoint."""
    box = union(picture.box for picture in pictures).grown(int(margin) + 1)
    paint = np.any([reframed(picture.pixels, picture.box, box)[..., 3] > 8 for picture in pictures], 0)
    if not paint.any():
        spot = anatomy.bind[anatomy.segments.owner[anatomy.segments.part == index][0]]
        return grid_over(np.ones((1, 1), bool), Canvas(int(spot.real), int(spot.imag), 1, 1), cell)
    return grid_over(near(paint, margin), box, cell)


@dataclass(frozen=True, eq=False)
class Meshes:
    """All parts' grids as one mesh."""

    anatomy: Anatomy
    grids: list[Grid]

    @cached_property
    def starts(self) -> Indices:
        """[part + 1], into the vertices."""
        return np.cumsum([0, *(len(grid.rest) for grid in self.grids)])

    @cached_property
    def skin(self) -> Skin:
        return joined_skin([skin_of(self.anatomy, index, grid.rest) for index, grid in enumerate(self.grids)])

    @cached_property
    def triangles(self) -> Indices:
        return np.vstack(
            [grid.triangles + start for grid, start in zip(self.grids, self.starts, strict=False)]
        )

    @cached_property
    def segments(self) -> Indices:
        """[triangle]: that of its part whose handles it follows most."""
        segments = self.anatomy.segments
        follows = self.skin.weights @ (self.anatomy.handles.segments[:, None] == np.arange(len(segments)))
        parts = np.repeat(np.arange(len(self.grids)), [len(grid.triangles) for grid in self.grids])
        return np.where(parts[:, None] == segments.part, follows[self.triangles].sum(1), -np.inf).argmax(1)


def joined_skin(skins: Sequence[Skin]) -> Skin:
    columns = zip(*((skin.rest, skin.weights, skin.end_shares) for skin in skins), strict=True)
    return Skin(*map(np.concatenate, columns))
