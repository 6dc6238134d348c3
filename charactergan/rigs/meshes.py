"""The meshes of a model's parts, patches, props and drawn frames, bound to an armature."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.plane import Complex, Floats, Indices
from charactergan.model.attachments import ANCHORS, Patch, anchors_over
from charactergan.puppet.grid import grid_over
from charactergan.puppet.pixel_art import Palette, in_palette
from charactergan.puppet.puppet import Puppet
from charactergan.puppet.raster import rasterise
from charactergan.puppet.surface import Surface
from charactergan.rigs.bones import Armature, strongest

Erasers = Sequence[tuple[Hashable, Pixels]]  # which patch, and see `erased_by`
SPECK = 0.015  # in character sizes
_GRID = grid_over(np.ones((ANCHORS - 1,) * 2, bool), Canvas(0, 0, ANCHORS - 1, ANCHORS - 1), 1).triangles


@dataclass(frozen=True, eq=False)
class BoundMesh:
    name: str
    picture_key: Hashable  # alike for meshes that share their picture
    picture: Pixels
    vertices: Complex  # in the bind pose
    texels: Complex  # [vertex], in the picture
    triangles: Indices
    weights: Floats  # [vertex, bone]
    part: int | None = None


def look_mesh(armature: Armature, look: int, segment: int, palette: Palette, erasers: Erasers) -> BoundMesh:
    puppet = armature.puppet
    mesh, tile = puppet.mesh_of(np.array([look])), int(puppet.looks.tiles[look])
    box, texels = _tile_box(puppet, tile), np.zeros_like(mesh.skin.rest)
    texels[mesh.triangles] = mesh.texels - complex(box.left, box.top)
    picture = puppet.atlas[box.slices_in(Canvas.of(puppet.atlas))].copy()
    for _, erased in erasers:
        picture[..., 3] = picture[..., 3] * (1 - erased / 255)
    return BoundMesh(
        puppet.skeleton.keypoints[puppet.segments.owner[segment]],
        (tile, *(name for name, _ in erasers)),
        in_palette(picture, palette) if len(palette) else picture,
        mesh.skin.rest,
        texels,
        mesh.triangles,
        armature.weights(mesh.skin),
        int(puppet.segments.part[segment]),
    )


def erased_by(puppet: Puppet, patch: Patch, tile: int) -> Pixels | None:
    """[height, width]: how much of a part's picture the patch leaves transparent. None if next to nothing.

    An engine can only lay a patch over its part, so the part then needs a second picture.
    """
    mask, alpha = patch.masks[..., 0] / 255, patch.pixels[..., 3] / 255
    eraser = np.zeros_like(patch.pixels)
    eraser[..., 3] = 255 * mask * (1 - alpha) / (1 - mask * alpha + 1e-6)
    mesh, box = puppet.mesh_of(np.flatnonzero(puppet.looks.tiles == tile)), _tile_box(puppet, tile)
    in_patch = Surface(patch.anchors, anchors_over(eraser), puppet.segments.size).to_canvas(mesh.skin.rest)
    corners = mesh.texels - complex(box.left, box.top)
    erased = rasterise(corners, in_patch[mesh.triangles], eraser, cv2.INTER_LINEAR, box.width, box.height)
    lost = np.minimum(erased, puppet.atlas[box.slices_in(Canvas.of(puppet.atlas))])[..., 3] > 127
    return erased[..., 3] if lost.sum() > (SPECK * puppet.segments.size) ** 2 else None


def _tile_box(puppet: Puppet, tile: int) -> Canvas:
    return Canvas(*puppet.tiles[tile].tolist())


def patch_meshes(armature: Armature, name: str, patch: Patch) -> list[BoundMesh]:
    """All that it replaces, then what was repainted, so that the margin of a mouth cannot cover a blink."""
    puppet = armature.puppet
    part = int(puppet.segments.part[patch.segment])
    skin = puppet.mesh_of(puppet.looks.drawn[0, puppet.segments.part == part]).skin
    nearness = 1 / (np.abs(patch.anchors[:, None] - skin.rest) + 1) ** 4
    weights = strongest(nearness @ armature.weights(skin) / nearness.sum(1, keepdims=True))
    meshes: list[BoundMesh] = []
    for mask in np.moveaxis(patch.masks, 2, 0):
        picture = patch.pixels.copy()
        picture[..., 3] = picture[..., 3] * (mask / 255)
        key = name, len(meshes)
        meshes.append(
            BoundMesh(name, key, picture, patch.anchors, anchors_over(picture), _GRID, weights, part)
        )
    return meshes


def rigid_mesh(armature: Armature, name: str, picture: Pixels, grip: complex, bone: int) -> BoundMesh:
    texels, weights = anchors_over(picture), np.zeros((ANCHORS**2, len(armature.bones)))
    weights[:, bone] = 1
    return BoundMesh(name, name, picture, texels - grip + armature.bones[bone].head, texels, _GRID, weights)
