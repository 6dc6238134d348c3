"""The meshes of a model's parts, patches, props and drawn frames, bound to an armature."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from charactergan.core.canvas import Pixels
from charactergan.core.palette import Palette, in_palette
from charactergan.core.plane import Complex, Floats, Indices
from charactergan.model.attachments import ANCHOR_TRIANGLES, ANCHORS, Patch, anchors_over
from charactergan.puppet.puppet import Puppet
from charactergan.puppet.surface import Surface
from charactergan.puppet.tiles import Tiles
from charactergan.rigs.bones import Armature, strongest

Erasers = Sequence[tuple[Hashable, Pixels]]  # which patch, and see `erased_by`
SPECK = 0.015  # in character sizes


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
    texels, picture = np.zeros_like(mesh.skin.rest), puppet.atlas[puppet.window(tile)].copy()
    texels[mesh.triangles] = mesh.texels - complex(*puppet.tiles[tile, :2])
    for _, erased in erasers:
        picture[..., 3] = picture[..., 3] * (1 - erased / 255)
    return BoundMesh(
        puppet.skeleton.keypoints[puppet.segments.owner[segment]],
        (tile, *(name for name, _ in erasers)),
        in_palette(picture, palette),
        mesh.skin.rest,
        texels,
        mesh.triangles,
        armature.weights(mesh),
        int(puppet.segments.part[segment]),
    )


def erased_by(puppet: Puppet, patch: Patch, tile: int) -> Pixels | None:
    """[height, width]: how much of a part's picture the patch leaves transparent. None if next to nothing.

    An engine can only lay a patch over its part, so the part then needs a second picture.
    """
    mask, alpha = patch.masks[..., 0] / 255, patch.pixels[..., 3] / 255
    eraser = np.zeros_like(patch.pixels)
    eraser[..., 3] = 255 * mask * (1 - alpha) / (1 - mask * alpha + 1e-6)
    surface = Surface(patch.anchors, anchors_over(eraser), puppet.segments.size)
    erased = Tiles(puppet).projected(tile, eraser, surface.to_canvas)
    lost = np.minimum(erased, puppet.atlas[puppet.window(tile)])[..., 3] > 127
    return erased[..., 3] if lost.sum() > (SPECK * puppet.segments.size) ** 2 else None


def patch_meshes(armature: Armature, name: str, patch: Patch) -> list[BoundMesh]:
    """All that it replaces, then what was repainted, so that the margin of a mouth cannot cover a blink."""
    puppet = armature.puppet
    part = int(puppet.segments.part[patch.segment])
    mesh = puppet.mesh_of(puppet.looks.drawn[0, puppet.segments.part == part])
    nearness = 1 / (np.abs(patch.anchors[:, None] - mesh.skin.rest) + 1) ** 4
    weights = strongest(nearness @ armature.weights(mesh) / nearness.sum(1, keepdims=True))
    meshes: list[BoundMesh] = []
    for mask in np.moveaxis(patch.masks, 2, 0):
        picture = patch.pixels.copy()
        picture[..., 3] = picture[..., 3] * (mask / 255)
        key = name, len(meshes)
        meshes.append(
            BoundMesh(
                name, key, picture, patch.anchors, anchors_over(picture), ANCHOR_TRIANGLES, weights, part
            )
        )
    return meshes


def rigid_mesh(armature: Armature, name: str, picture: Pixels, grip: complex, bone: int) -> BoundMesh:
    texels, weights = anchors_over(picture), np.zeros((ANCHORS**2, len(armature.bones)))
    weights[:, bone] = 1
    return BoundMesh(
        name, name, picture, texels - grip + armature.bones[bone].head, texels, ANCHOR_TRIANGLES, weights
    )
