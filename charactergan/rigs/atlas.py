"""One picture that holds those of a rig's meshes."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from charactergan.core.alpha import faded, with_colours_continued
from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.packing import smallest
from charactergan.core.pose import Pose
from charactergan.rendering.renderer import Renderer

POSES_AVERAGED = 48
BORDER = 2  # transparent texels around each picture, for filtering
BLOCK = 4  # compressed textures have sides that are multiples of this


def typical_texture(renderer: Renderer, poses: Sequence[Pose]) -> Pixels:
    """The puppet's atlas with the mean of the residuals that these poses get, since a rig has only one."""
    puppet = renderer.model.puppet
    assert puppet
    sums, counts = (
        np.zeros(puppet.atlas.shape, np.float32),
        np.zeros((*puppet.atlas.shape[:2], 1), np.float32),
    )
    seen = [pose for pose in poses if not pose.hidden.all()]
    for pose in seen[:: len(seen) // POSES_AVERAGED + 1]:
        painter, points, _ = renderer.upright(pose)
        posed = painter.posed(puppet, points)
        # What suits only a drawing's very pose would be a ghost in every other.
        texture = puppet.texture(replace(posed, exactness=0 * posed.exactness))
        for window in map(puppet.window, np.unique(puppet.looks.tiles[posed.looks])):
            sums[window] += texture[window]
            counts[window] += 1
    mean = np.where(counts > 0, (sums / counts.clip(min=1)).round(), puppet.atlas).astype(np.uint8)
    return faded(mean, puppet.opacity)


def packed(pictures: Mapping[Hashable, Pixels]) -> tuple[Pixels, dict[Hashable, complex]]:
    """And each picture's corner. Colour goes on under what is transparent, or edges would be dark."""
    padded = [np.pad(picture, ((BORDER,), (BORDER,), (0,))) for picture in pictures.values()]
    sizes = [picture.shape[1::-1] for picture in padded]
    packing = smallest(sizes, int(np.sum(sizes, 0).max()), 0, False)
    whole = Canvas(0, 0, packing.width, packing.height).snapped(BLOCK)
    atlas = np.zeros((whole.height, whole.width, 4), np.uint8)
    for picture, corner, size in zip(padded, packing.corners, sizes, strict=True):
        atlas[Canvas(*corner, *size).slices_in(whole)] = with_colours_continued(picture)
    corners = (complex(left + BORDER, top + BORDER) for left, top in packing.corners)
    return atlas, dict(zip(pictures, corners, strict=True))
