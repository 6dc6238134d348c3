"""Finding where neighbouring parts are one surface: edges that do not slide from drawing to drawing."""

from collections.abc import Iterator
from itertools import permutations

import cv2
import numpy as np

from charactergan.core.plane import Complex, as_complex, as_pairs
from charactergan.model.stitches import Stitches
from charactergan.model.warp import Warp
from charactergan.training.fitting.puppet import Puppet

# Both in character sizes.
SPACING = 0.035
SLIDING = 0.022  # a stitch that slides this far between drawings pulls half as hard


def find_stitches(puppet: Puppet, warp: Warp) -> Stitches:
    opaque = [(puppet.textures[3][window] > 0.5).byte().cpu().numpy() for window in puppet.atlas.windows]
    found = list(_shared_points(puppet, warp, opaque))
    between = np.array([parts for parts, _, _ in found], np.int64).reshape(-1, 2).T
    places = (
        np.array([places for _, places, _ in found], complex).reshape(-1, 2, len(warp.affine)).swapaxes(0, 1)
    )
    looseness = 0.1 + np.array([slide for _, _, slide in found]) ** 4
    softness = (
        1 / np.array([1.0 + mask.sum() for mask in opaque])[between]
    )  # a small part yields to a large one
    return Stitches(between, places, softness / softness.sum(0), looseness)


def _shared_points(
    puppet: Puppet, warp: Warp, opaque: list[np.ndarray]
) -> Iterator[tuple[tuple[int, int], Complex, float]]:
    """Points of a part's outline that stay on one spot of a neighbour behind it: the two parts, the places
    [side, drawing] and how far the point slides, in SLIDINGs."""
    parts, atlas, size = puppet.parts, puppet.atlas, puppet.parts.size
    step = max(round(SPACING * size / atlas.texel), 1)
    outlines = [atlas.outline(part, opaque[part])[::step] for part in range(len(parts))]
    seen = warp.inverse(np.array([np.resize(line, max(map(len, outlines))) for line in outlines]), steps=10)
    depths = puppet.looks.depths(puppet.layers).mean(0)
    affine = warp.affine.cpu().numpy()
    for front, back in permutations(range(len(parts)), 2):
        if depths[front] <= depths[back] or not (parts.members[front] & parts.members[back]).any():
            continue
        points = seen[:, front, : len(outlines[front])]
        on_back = warp.through(points[:, None])[:, back]
        texels = as_pairs(on_back.mean(0) - complex(*atlas.corner[back])) / atlas.texel
        x, y = nearest = texels.astype(int).clip(0, atlas.slots[back, 2:] - 1).T
        away = cv2.distanceTransform(1 - opaque[back], cv2.DIST_L2, 3)[y, x] + np.hypot(*(texels.T - nearest))
        slides = on_back.std(0) / (SLIDING * size)
        sides = affine[:, [front, back]]
        places = as_complex(as_pairs(points)[:, None] @ sides[:, :, :2] + sides[:, :, 2:]).T
        for point in np.flatnonzero((away * atlas.texel < 2 + 0.01 * size) & (slides < 3)):
            yield (front, back), places[point], slides[point]
