"""The atlas tile by tile: whose each is, where its pixels lie in a pose, and making room for more paint."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from scipy.spatial import KDTree

from charactergan.core.alpha import with_colours_continued
from charactergan.core.canvas import Canvas, Pixels, union
from charactergan.core.plane import Complex, Indices, as_complex, as_pairs
from charactergan.puppet.layout import BORDER, Layout
from charactergan.puppet.pixel_art import ENLARGEMENT, enlarged
from charactergan.puppet.puppet import Puppet
from charactergan.puppet.raster import rasterise
from charactergan.puppet.residuals import UNIT, Residuals
from charactergan.puppet.skinning import Skin

CORNERS = np.array([0, 1, 1j, 1 + 1j])  # of a cell
HALVES = np.array([[0, 1, 2], [1, 3, 2]])


def centres(box: Canvas) -> Complex:
    """[height, width], of its pixels."""
    rows, columns = np.indices((box.height, box.width)) + 0.5
    return complex(box.left, box.top) + columns + 1j * rows


def nearest(among: Complex, spots: Complex) -> Indices:
    return KDTree(as_pairs(among)).query(as_pairs(spots))[1]


def mapped(spots: Complex, sources: Complex, targets: Complex) -> Complex:
    """Each moved as the nearest of the triangles [triangle, 3] is, also far beyond them."""
    own = nearest(sources.mean(1), spots)
    turns = (targets[:, 1] - targets[:, 0]) / (sources[:, 1] - sources[:, 0] + 1e-12)
    return targets.mean(1)[own] + (spots - sources.mean(1)[own]) * turns[own]


@dataclass(frozen=True, eq=False)
class Tiles:
    """Places in a tile are in the art's pixels, from its top left corner."""

    puppet: Puppet

    @property
    def scale(self) -> int:
        """Texels to a pixel."""
        return ENLARGEMENT if self.puppet.filter == "nearest" else 1

    @cached_property
    def bind(self) -> int:
        """The drawing in whose pose the parts are painted."""
        return int(np.abs(self.puppet.clicks - self.puppet.handles.bind).sum(1).argmin())

    @cached_property
    def parts(self) -> Indices:
        """[tile]"""
        parts = np.zeros(len(self.puppet.tiles), int)
        parts[self.puppet.looks.tiles] = self.puppet.segments.part[self._look_segments]
        return parts

    @cached_property
    def main(self) -> Indices:
        """[part], the tile that the bind drawing shows."""
        main, looks = np.zeros(len(self.puppet.part_names), int), self.puppet.looks
        main[self.puppet.segments.part] = looks.tiles[looks.drawn[self.bind]]
        return main

    @cached_property
    def meshes(self) -> Indices:
        """[tile]. A part's tiles lie on one mesh, except in pixel art."""
        return self.parts if self.scale == 1 else np.arange(len(self.parts))

    @cached_property
    def corners(self) -> Complex:
        """[triangle, 3], in its tile."""
        origins = as_complex(self.puppet.tiles[:, :2].astype(float))
        return (self.puppet.looks.texels - origins[self._triangle_tiles, None]) / self.scale

    def box(self, tile: int) -> Canvas:
        return Canvas(0, 0, *(self.puppet.tiles[tile, 2:] // self.scale).tolist())

    def cut(self, atlas: np.ndarray, tile: int) -> Pixels:
        middle = slice(self.scale // 2, None, self.scale)
        return atlas[self.puppet.window(tile)][middle, middle].copy()

    def paste(self, atlas: Pixels, tile: int, pixels: Pixels) -> None:
        """The reverse of `cut`."""
        atlas[self.puppet.window(tile)] = (
            enlarged(pixels) if self.scale > 1 else with_colours_continued(pixels)
        )

    def as_in_bind_drawing(self) -> Pixels:
        """The atlas with that drawing's grain and shading."""
        atlas, like = self.puppet.atlas, self.puppet.residuals.like
        if not len(like):
            return atlas
        return (atlas + like[self.bind] * np.float32(UNIT)).round().clip(0, 255).astype(np.uint8)

    def projected(self, tile: int, picture: Pixels, to_picture: Callable[[Complex], Complex]) -> Pixels:
        """A picture over the tile's texels. `to_picture` takes spots of the bind pose into it."""
        puppet, (left, top, width, height) = self.puppet, self.puppet.tiles[tile].tolist()
        mesh = puppet.mesh_of(np.flatnonzero(puppet.looks.tiles == tile))
        corners, spots = mesh.texels - complex(left, top), to_picture(mesh.skin.rest)[mesh.triangles]
        return rasterise(corners, spots, picture, cv2.INTER_LINEAR, width, height)

    def triangles(self, tile: int) -> Indices:
        """Of the mesh that it lies on."""
        return np.flatnonzero(self.meshes[self._triangle_tiles] == self.meshes[tile])

    def posed(self, points: Complex) -> Complex:
        """[triangle, 3], by skinning alone."""
        puppet, zoom = self.puppet, self.puppet.segments.zoom(points)
        turn, shift = puppet.skin.blended(puppet.handles.motions(points, zoom), zoom)
        return (turn * puppet.skin.rest + shift)[puppet.looks.triangles]

    def grown(self, spots: Mapping[int, Complex]) -> "Tiles":
        """With each mesh continued over these spots of its tiles. New vertices move as the nearest do."""
        puppet, looks, rest = self.puppet, self.puppet.looks, list(self.puppet.skin.rest)
        triangles, corners, owners = [looks.triangles], [self.corners], [self._triangle_looks]
        sources, boxes = list(range(len(rest))), [self.box(tile) for tile in range(len(self.parts))]
        for mesh, wanted in spots.items():
            tiles = np.flatnonzero(self.meshes == mesh)
            own = self.triangles(tiles[0])
            old, origin = self.corners[own], self.corners[own[0], 0]
            side = np.ptp(old[0].real).round()
            around = (wanted[:, None] + BORDER * (2 * CORNERS - (1 + 1j))).ravel()
            cells = np.setdiff1d(_floor((around - origin) / side), _floor((old.mean(1) - origin) / side))
            if not len(cells):
                continue
            keys, vertices = ((old - origin) / side).round().ravel(), looks.triangles[own].ravel()
            new = np.setdiff1d(cells[:, None] + CORNERS, keys)
            numbers = dict(zip([*keys, *new], [*vertices, *(len(rest) + np.arange(len(new)))], strict=True))
            sources += vertices[nearest(keys, new)].tolist()
            rest += mapped(origin + new * side, old, puppet.skin.rest[looks.triangles[own]]).tolist()
            added = (cells[:, None, None] + CORNERS[HALVES]).reshape(-1, 3)
            places = origin + added * side
            segments = self._look_segments[self._triangle_looks[own[nearest(old.mean(1), places.mean(1))]]]
            for look in np.flatnonzero(np.isin(looks.tiles, tiles)):
                chosen = segments == self._look_segments[look]
                triangles.append(np.array([numbers[key] for key in added[chosen].flat], int).reshape(-1, 3))
                corners.append(places[chosen])
                owners.append(np.full(chosen.sum(), look))
            for tile in tiles:
                boxes[tile] = union([boxes[tile], Canvas.around(as_pairs(places.ravel())).grown(BORDER)])
        if len(triangles) == 1:
            return self

        layout, own = Layout.of([box.grown(-BORDER) for box in boxes]), np.concatenate(owners)
        order = own.argsort(kind="stable")
        texels = (np.vstack(corners) + layout.shifts[looks.tiles[own], None]) * self.scale
        starts = np.searchsorted(own[order], np.arange(len(looks.starts)))
        places = [(place.left, place.top, place.width, place.height) for place in layout.places]
        return Tiles(
            replace(
                puppet,
                skin=Skin(np.array(rest), puppet.skin.weights[sources], puppet.skin.end_shares[sources]),
                offsets=puppet.offsets[:, sources],
                looks=replace(
                    looks, triangles=np.vstack(triangles)[order], texels=texels[order], starts=starts
                ),
                atlas=self._repacked(puppet.atlas, layout),
                tiles=np.array(places) * self.scale,
                residuals=Residuals(
                    self._repacked(puppet.residuals.like, layout),
                    self._repacked(puppet.residuals.exact, layout),
                ),
            )
        )

    def _repacked(self, atlas: np.ndarray, layout: Layout) -> np.ndarray:
        shape = layout.atlas.height * self.scale, layout.atlas.width * self.scale
        packed = np.zeros((*atlas.shape[:-3], *shape, 4), atlas.dtype)
        for tile, shift in enumerate(layout.shifts * self.scale):
            (width, height), left, top = self.puppet.tiles[tile, 2:], int(shift.real), int(shift.imag)
            packed[..., top : top + height, left : left + width, :] = atlas[..., *self.puppet.window(tile), :]
        return packed

    @cached_property
    def _look_segments(self) -> Indices:
        looks = self.puppet.looks
        segments = np.zeros(len(looks.tiles), int)
        segments[looks.drawn] = np.arange(looks.drawn.shape[1])
        return segments

    @cached_property
    def _triangle_looks(self) -> Indices:
        starts = self.puppet.looks.starts
        return np.repeat(np.arange(len(starts) - 1), np.diff(starts))

    @cached_property
    def _triangle_tiles(self) -> Indices:
        return self.puppet.looks.tiles[self._triangle_looks]


def _floor(spots: Complex) -> Complex:
    return np.floor(spots.real) + 1j * np.floor(spots.imag)
