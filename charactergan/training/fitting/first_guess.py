"""Parts to start from: each pixel goes to the bones near it, and the drawings are averaged per part."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor

from charactergan.core.plane import Complex, Floats, as_pairs
from charactergan.model.atlas import Atlas
from charactergan.model.looks import Looks
from charactergan.model.parts import Indices, Parts
from charactergan.training.fitting.cels import Cels
from charactergan.training.fitting.examples import Examples, sampled
from charactergan.training.fitting.filling import filled

_ALONG = np.linspace(0, 1, 7)


@dataclass(frozen=True, eq=False)
class Cores:
    """Discs along each part's bones that surely belong to it, seen or not."""

    centres: list[Complex]  # per part, in its frame
    radii: list[Floats]

    def distance(self, part: int, points: Complex) -> Floats:
        """How far outside the part's discs `points` are; negative within."""
        return (np.abs(points[..., None] - self.centres[part]) - self.radii[part]).min(-1)

    def depth(self, part: int, points: Complex) -> Floats:
        """0 on the bone, 1 at the discs' rim."""
        return (np.abs(points[..., None] - self.centres[part]) / self.radii[part]).min(-1)


def first_order(examples: Examples, parts: Parts, cels: Cels | None) -> Indices:
    """Within a layer: as the artist's layers lie, or else higher limbs cover lower ones (arms cover legs).
    A limb's end covers its start."""
    parents = examples.skeleton.parents()
    heights = examples.points.imag.mean(0)

    def key(part: int) -> tuple[float, float, int, bool]:
        chain = [int(parts.owner[part])]
        while (parent := parents[chain[-1]]) is not None and len(examples.skeleton.neighbours(parent)) < 3:
            chain.append(parent)
        return cels.heights[part] if cels else 0, -heights[chain[-1]], len(chain), bool(parts.is_tip[part])

    return np.argsort(sorted(range(len(parts)), key=key))


def find_cores(examples: Examples, parts: Parts) -> Cores:
    placement = parts.place(examples.points)
    widths = [
        cv2.distanceTransform((picture[..., 3] > 127).astype(np.uint8), cv2.DIST_L2, 5)
        for picture in examples.pictures
    ]
    centres, radii = [], []
    for part, members in enumerate(parts.members):
        ends = parts.rest[part, members]
        hub = parts.rest[part, parts.owner[part]]
        line = np.zeros(1, complex) if parts.is_tip[part] else (hub + np.outer(ends - hub, _ALONG)).ravel()
        line = np.unique(line)
        seen = placement.to_canvas(line)[:, part]
        radius = np.quantile([_read(width, at) for width, at in zip(widths, seen, strict=True)], 0.25, axis=0)
        if members.sum() == 2 and not parts.is_tip[part]:
            # Where a limb lies over the body, the silhouette says nothing of its width.
            radius = radius.clip(max=1.25 * max(radius.min(), 0.04 * parts.size))
        centres.append(line)
        radii.append(radius.clip(min=0.02 * parts.size))
    return Cores(centres, radii)


def first_textures(
    examples: Examples,
    parts: Parts,
    cores: Cores,
    cels: Cels | None,
    looks: Looks,
    depths: Indices,
    texel: float,
) -> tuple[Atlas, Tensor]:
    """The tiles, [4, height, width] with straight alpha, given `depths` [drawing, part]."""
    placement = parts.place(examples.points)
    grid = examples.grid(texel, 1)
    rows, columns = np.indices((grid.rows, grid.columns)) + 0.5
    local = placement.to_part((columns + 1j * rows).ravel() * texel)
    distance = np.stack([cores.distance(part, local[:, part]) for part in range(len(parts))], 1)
    pictures = np.stack([examples.sampled(d, grid).flatten(1).numpy() for d in range(len(examples))])
    owned, visible = (share * pictures[:, None, 3] for share in _shares(distance, depths, parts.size, texel))
    sources = np.indices(depths.shape)[0]  # [drawing, part], into `pictures`
    if cels:
        sources, numbers = cels.of_part, range(len(cels.cels))
        pictures = np.stack([sampled(cels.picture(cel), grid).flatten(1).numpy() for cel in numbers])
        for cel in numbers:
            own = sources == cel
            alone, shown = _shares(distance[own], depths[own], parts.size, texel)
            alpha, unknown = pictures[cel, 3], sampled(cels.unknown(cel), grid)[3].flatten().numpy()
            owned[own] = np.maximum(owned[own] * (unknown > 0.9), alone * alpha)
            visible[own] = shown * alpha * (1 - unknown)

    boxes = np.zeros((len(parts), 4))
    for part in range(len(parts)):
        held = as_pairs(np.concatenate([local[:, part][owned[:, part] > 0.5], cores.centres[part]]))
        boxes[part] = *(held.min(0) - 0.1 * parts.size), *(held.max(0) + 0.1 * parts.size)
    atlas = Atlas.pack(boxes[looks.tile_part], texel)
    textures = torch.zeros(4, *atlas.shape)
    for tile, (part, window) in enumerate(zip(looks.tile_part, atlas.windows, strict=True)):
        # Drawings with another tile fill in only what its own do not show.
        shares = np.where(looks.drawn_tiles[:, part] == tile, 1, 0.005)
        seen = placement.to_canvas(atlas.centres(tile).ravel())[:, part] / texel
        total = np.zeros((5, seen.shape[1]))
        for d, at in enumerate(seen):
            layers = np.vstack([pictures[sources[d, part]] * visible[d, part], owned[d, part]])
            total += shares[d] / shares.sum() * _read(layers.reshape(5, grid.rows, grid.columns), at)
        sums = torch.from_numpy(total).float().unflatten(1, atlas.centres(tile).shape)
        textures[:3, *window] = filled(sums[:3] / (sums[3] + 1e-6), (sums[3] * 3).clamp(max=1))
        textures[3, *window] = (sums[4] * 2 - 0.4).clamp(0, 0.9)
    return atlas, textures


def _shares(distance: Floats, depths: Indices, size: float, texel: float) -> tuple[np.ndarray, np.ndarray]:
    """[..., part, pixel]: which parts have a pixel, and how much of it they show."""
    nearest = distance <= distance.min(-2, keepdims=True).clip(min=0) + 0.03 * size
    front = np.where(distance < texel / 2, depths[..., None], -1).max(-2, keepdims=True)
    return nearest, nearest * np.where(depths[..., None] >= front, 1, 0.01)


def _read(picture: np.ndarray, points: Complex) -> np.ndarray:
    height, width = picture.shape[-2:]
    return picture[
        ..., points.imag.astype(int).clip(0, height - 1), points.real.astype(int).clip(0, width - 1)
    ]
