"""The puppet: deform it to a pose, get its bounds, rasterise some depths of it, and map points onto it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

import cv2
import numpy as np

from charactergan.core.alpha import faded
from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.plane import Complex, Flags, Floats, Indices, as_pairs, scaled, smoothstep
from charactergan.core.pose import Pose, state_numbers
from charactergan.core.skeleton import Skeleton
from charactergan.puppet.looks import Looks
from charactergan.puppet.order import Order
from charactergan.puppet.pixel_art import snapped
from charactergan.puppet.raster import Fragments, fragments_of, rasterise
from charactergan.puppet.regression import PoseRegression
from charactergan.puppet.residuals import Residuals
from charactergan.puppet.segments import Segments
from charactergan.puppet.skinning import Ends, Handles, Skin
from charactergan.puppet.surface import Surface

Filter = Literal["nearest", "linear", "cubic"]  # the first is for pixel art
INTERPOLATIONS = {"nearest": cv2.INTER_NEAREST, "linear": cv2.INTER_LINEAR, "cubic": cv2.INTER_CUBIC}
# In character sizes, by which all keypoints together have left a drawing's: where the correction of its
# clicks has faded, and where its exact residual has.
CLICK_RANGE, EXACT_RANGE = 0.1, 0.05
SUBPIXELS = 256  # vertices are rounded to these, so that a move by whole pixels changes no pixel


@dataclass(frozen=True, eq=False)
class Mesh:
    """The triangles of one look for each segment, and only their vertices."""

    skin: Skin
    offsets: Complex  # [drawing, vertex]
    triangles: Indices  # [triangle, 3]
    texels: Complex  # [triangle, 3]
    segments: Indices  # [triangle]


@dataclass(frozen=True, eq=False)
class Posed:
    mesh: Mesh
    vertices: Complex  # on the canvas
    looks: Indices  # [segment]
    layers: Indices  # [segment]
    depths: Indices  # [segment]; more is nearer
    distances: Floats  # [segment, drawing], in character sizes; infinite to a drawing with another look
    exactness: Floats  # [drawing], 1 at its very pose

    @cached_property
    def box(self) -> Canvas:
        return Canvas.around(as_pairs(self.vertices))

    def in_order(self, shown: Flags | None = None) -> Indices:
        """The triangles of those segments, back to front."""
        segments = self.mesh.segments
        order = np.argsort(self.depths[segments], kind="stable")
        return order if shown is None else order[shown[segments[order]]]

    def fragments(self, box: Canvas, values: Complex | None = None) -> Fragments:
        """Of all triangles `in_order`. They read the atlas, or else interpolate `values` [vertex]."""
        order = self.in_order()
        triangles = self.mesh.triangles[order]
        texels = self.mesh.texels[order] if values is None else values[triangles] + (0.5 + 0.5j)
        corners = (self.vertices - complex(box.left, box.top))[triangles]
        return fragments_of(corners, texels, box.width, box.height)


@dataclass(frozen=True, eq=False)
class Puppet:
    skeleton: Skeleton
    clicks: Complex  # [drawing, keypoint], as labelled; the regression has them as the pictures show them
    regression: PoseRegression
    handles: Handles
    ends: Ends
    skin: Skin
    offsets: Complex  # [drawing, vertex] in the bind pose, beyond what skinning gives; or of no drawing
    end_turns: Floats  # [drawing, end], likewise, in radians
    looks: Looks
    order: Order
    atlas: Pixels
    tiles: Indices  # [tile, (left, top, width, height)]
    residuals: Residuals
    filter: Filter
    opacity: float  # of the whole, so that a ghost's parts do not show through each other
    part_names: tuple[str, ...]  # none if it was converted from a model that had no parts

    @property
    def segments(self) -> Segments:
        return self.regression.segments

    def deform(self, points: Complex, pose: Pose, turned: bool = False) -> Posed:
        """`points` stand in for the pose's own: they have none hidden, and are not squashed yet."""
        origin = points[0].round()
        points, exactness = self._denoised(points - origin)
        weights, distances = self.regression.weigh(points)
        looks = self.looks.choose(state_numbers(self.skeleton, pose), turned, self._part_means @ distances)
        distances[looks[:, None] != self.looks.drawn.T] = np.inf
        mesh = self._meshes(looks.tobytes())

        skin, zoom = mesh.skin, self.segments.zoom(points)
        ends = [pose.end_at(keypoint) for keypoint in self.ends.keypoints.tolist()]
        turns = np.radians([end.turn for end in ends])
        if len(self.offsets):
            shares = skin.weights @ weights[self.handles.segments]
            skin = Skin(
                skin.rest + np.einsum("vd,dv->v", shares, mesh.offsets), skin.weights, skin.end_shares
            )
            turns += (weights[self._end_segments] * self.end_turns.T).sum(1)
        skin = skin.with_ends(self.ends, turns, np.array([end.scale for end in ends]).reshape(-1, 2))
        turn, shift = skin.blended(self.handles.motions(points, zoom), zoom)
        vertices = scaled(turn * skin.rest + shift + origin, pose.squash)
        if self.filter == "nearest":
            vertices = self._on_the_grid(mesh, vertices)

        layers = self.order.layers_in(pose, self.skeleton, self.segments)
        vertices = (vertices * SUBPIXELS).round() / SUBPIXELS
        return Posed(mesh, vertices, looks, layers, self.order.depths(layers), distances, exactness)

    def texture(self, posed: Posed) -> Pixels:
        """The atlas with the residuals of the drawings near the pose."""
        tiles, places = np.unique(self.looks.tiles[posed.looks], return_inverse=True)
        sums = np.zeros((len(tiles), len(self.clicks)))
        np.add.at(sums, places, posed.distances**2)
        distances = np.sqrt(sums / np.bincount(places)[:, None])
        return self.residuals.added(self.atlas, self.tiles[tiles], distances, posed.exactness)

    def rasterise(
        self, posed: Posed, texture: Pixels, box: Canvas, shown: Flags | None = None, step: int = 1
    ) -> Pixels:
        """`box` counts samples that are `step` pixels apart. `shown` [segment] leaves the others out."""
        order, mesh = posed.in_order(shown), posed.mesh
        corners = (posed.vertices / step - complex(box.left, box.top))[mesh.triangles[order]]
        interpolation = INTERPOLATIONS["linear" if step > 1 and self.filter == "cubic" else self.filter]
        picture = rasterise(corners, mesh.texels[order], texture, interpolation, box.width, box.height)
        return faded(picture, self.opacity)

    def surface(self, posed: Posed, segment: int) -> Surface:
        mesh = posed.mesh
        parts = self.segments.part
        own = mesh.segments == segment if segment in mesh.segments else parts[mesh.segments] == parts[segment]
        own = np.unique(mesh.triangles[own])
        return Surface(mesh.skin.rest[own], posed.vertices[own], self.segments.size)

    def window(self, tile: int) -> tuple[slice, slice]:
        """Its rows and columns in the atlas."""
        return Canvas(*self.tiles[tile].tolist()).slices_in(Canvas.of(self.atlas))

    def mesh_of(self, looks: Indices) -> Mesh:
        starts, stops = self.looks.starts[looks], self.looks.starts[looks + 1]
        chosen = np.concatenate([*map(np.arange, starts, stops)])
        vertices, triangles = np.unique(self.looks.triangles[chosen], return_inverse=True)
        segments = np.repeat(np.arange(len(looks)), stops - starts)
        skin, offsets = self.skin.of(vertices), self.offsets[:, vertices]
        return Mesh(skin, offsets, triangles.reshape(-1, 3), self.looks.texels[chosen], segments)

    @cached_property
    def _meshes(self) -> Callable[[bytes], Mesh]:
        return lru_cache(32)(lambda looks: self.mesh_of(np.frombuffer(looks, np.int64)))

    def _denoised(self, points: Complex) -> tuple[Complex, Floats]:
        """Near a drawing's clicks, the keypoints move to where its picture has them. And its exactness."""
        moves = points - self.clicks
        away = np.linalg.norm(moves - moves.mean(1, keepdims=True), axis=1) / self.segments.size
        fading = smoothstep(1 - away / CLICK_RANGE)
        claims = fading / (away**2 + 1e-12)
        shares = claims / (claims.sum() + 1e-9)
        corrected = points + (shares * fading) @ (self.regression.drawn - self.clicks)
        return corrected, smoothstep(1 - away / EXACT_RANGE)

    @cached_property
    def _part_means(self) -> Floats:
        """[segment, segment]. A part's segments choose their drawing together, so that they meet."""
        together = self.segments.part[:, None] == self.segments.part
        means = together / together.sum(1, keepdims=True)
        # Parts of pixel art that come from one drawing fit each other best.
        return means + (self.filter == "nearest") / len(means)

    @cached_property
    def _end_segments(self) -> Indices:
        return (self.segments.owner == self.ends.keypoints[:, None]).argmax(1)

    def _on_the_grid(self, mesh: Mesh, vertices: Complex) -> Complex:
        texels, parts = np.zeros_like(vertices), np.zeros(len(vertices), int)
        texels[mesh.triangles], parts[mesh.triangles] = mesh.texels, self.segments.part[mesh.segments, None]
        roots = []
        for part in np.unique(parts):
            first = self.segments.part[self.handles.segments] == part
            root = self.handles.bind[self.handles.anchors[first.argmax()]]
            roots.append(np.where(parts == part, np.abs(mesh.skin.rest - root), np.inf).argmin())
        return snapped(vertices, texels, parts, np.array(roots))
