"""Between levels of the fit: the parts' pictures as the drawings agree on them, tidied and made whole."""

from dataclasses import replace

import cv2
import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.core.masks import distance_to, near, spread
from charactergan.core.plane import Floats
from charactergan.puppet.fit.completion import Cutting
from charactergan.puppet.fit.gradients import Target
from charactergan.puppet.fit.joint_fit import Draft, Level
from charactergan.puppet.fit.ownership import NOBODY
from charactergan.puppet.raster import fragments_of

SEEN = 0.4  # drawings that must show a texel
# An island stays if it is solid and its side is this share of the character's size: a halo, not a speck.
ISLAND = 0.07
SLIVER = 0.35  # of a limb's radius


def averaged(level: Level) -> Draft:
    """Each drawing's cut, carried into the bind pose. A texel is opaque if most that could show it do."""
    sums = np.zeros((*level.atlas.shape[:2], 5), np.float32)  # premultiplied, and how often uncovered
    for drawing in range(len(level.fits)):
        view, depths = level.view(drawing), level.analysis.depths(drawing)
        backwards = fragments_of(view.texels, view.corners, *sums.shape[1::-1])
        rows, columns, triangles = backwards.places()
        colours, owners = _read(view.target, backwards.texels.reshape(-1, 2)[: len(rows)])
        parts = view.parts[triangles]
        alpha = colours[:, 3:] * (owners == parts)[:, None]
        uncovered = (owners == NOBODY) | (depths[owners] <= depths[parts])
        sums[rows, columns] += np.hstack([colours[:, :3] * alpha, alpha, uncovered[:, None]])
    level.atlas[..., :3] = sums[..., :3] / (sums[..., 3:4] + 1e-6)
    level.atlas[..., 3] = (2 * sums[..., 3] / (sums[..., 4] + 1e-6) - 0.4).clip(0, 1)
    return tidied(level, sums[..., 4])


def _read(target: Target, places: Floats) -> tuple[Floats, np.ndarray]:
    """Past the picture's edge it is empty."""
    x, y = (places.round().astype(int) + 1).clip(0, np.add(target.owners.shape[::-1], 1)).T
    pixels = np.pad(target.pixels, ((1, 1), (1, 1), (0, 0)))
    return pixels[y, x] / np.float32(255), np.pad(target.owners, 1, constant_values=NOBODY)[y, x]


def tidied(level: Level, exposure: Floats) -> Draft:
    """`exposure` is over the atlas. What no drawing shows is painted in afresh."""
    layout, tile_parts, analysis = level.layout, level.start.variants.parts, level.analysis
    cuttings = []
    for tile, (part, window) in enumerate(zip(tile_parts, layout.windows, strict=True)):
        # What a variant never shows, it takes from the part's other pictures.
        family = [layout.windows[other] for other in np.flatnonzero(tile_parts == part)]
        best = np.argmax([exposure[other] for other in family], 0)[None, ..., None]
        others = np.take_along_axis(np.array([level.atlas[other] for other in family]), best, 0)[0]
        picture = np.where(exposure[window][..., None] >= SEEN, level.atlas[window], others)
        hidden = np.max([exposure[other] for other in family], 0) < SEEN
        hidden &= _within_mesh(level, tile)
        picture[..., 3] *= _without_specks(
            picture[..., 3] * ~hidden, ISLAND * analysis.anatomy.size / level.step
        )
        if analysis.anatomy.parts[part].kind == "limb":
            radius = SLIVER * np.median(analysis.segmenter.capsules[part].radii) / level.step
            thick = near(distance_to(picture[..., 3] < 0.5) > radius, radius + 1.5)
            # A limb picks up spurs where it comes out from under a hem.
            picture[..., 3] *= thick | ~near(hidden, 2 * radius + 1)
        picture[..., :3] = spread(picture[..., :3], (picture[..., 3] > 0.05) & ~hidden)
        large = cv2.resize(picture, None, fx=level.step, fy=level.step)
        pixels = (large * 255).round().astype(np.uint8)
        layer = ArtLayer(analysis.anatomy.parts[part].name, level.in_pixels(layout.boxes[tile]), pixels)
        cuttings.append(Cutting(layer, hidden.repeat(level.step, 0).repeat(level.step, 1)))
    pictures = level.start.completer.all_completed(cuttings[: len(analysis.anatomy.parts)])
    for cutting, part in list(zip(cuttings, tile_parts, strict=True))[len(pictures) :]:
        pixels = np.where(cutting.hidden[..., None], pictures[part].pixels, cutting.picture.pixels)
        pictures.append(replace(cutting.picture, pixels=pixels))
    return replace(level.start, pictures=pictures, fits=level.fits, order=level.order)


def _within_mesh(level: Level, tile: int) -> np.ndarray:
    """Past its mesh a part is not hidden, but absent."""
    grid, box = level.meshes.grids[level.start.variants.parts[tile]], level.layout.boxes[tile]
    corners = grid.rest[grid.triangles] / level.step - complex(box.left, box.top)
    rows, columns, _ = fragments_of(corners, corners, box.width, box.height).places()
    inside = np.zeros((box.height, box.width), bool)
    inside[rows, columns] = True
    return inside


def _without_specks(alpha: Floats, side: float) -> np.ndarray:
    labels = np.asarray(cv2.connectedComponents((alpha > 0.3).view(np.uint8))[1], np.intp)
    solid = np.bincount(labels.ravel(), alpha.ravel() ** 2)
    solid[0] = -1
    return near(((solid >= min(side**2, solid.max())) & (solid > 0))[labels], 1.5)
