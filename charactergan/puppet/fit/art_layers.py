"""Which parts the artist's layers may belong to, from where they lie, and what they paint under others."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.character.layered.layer_names import identities
from charactergan.character.layered.plain_layers import flattened
from charactergan.core.alpha import reduced
from charactergan.core.canvas import Canvas, Pixels, reframed
from charactergan.core.masks import distance_to, near, spread
from charactergan.core.plane import Flags, Floats, Indices
from charactergan.puppet.fit.capsules import Capsule
from charactergan.puppet.fit.examples import Examples
from charactergan.puppet.fit.parts import TRUNK, Part

SAMPLES = 60  # across the character's size, at which layers are compared
# In character sizes.
SLACK = 0.05  # around a limb's capsule
THIN = 0.02  # a layer with nothing this far from its edge is ink
DEEP = 0.04  # a layer that ends no farther than this under another was cut there
WITHIN = 0.75  # the share of a layer that must lie in a limb's capsule for it to be the limb's
OWN = 0.15  # how much a layer and a capsule must overlap (IoU) for it to be the part's main layer
STACKING = 0.5  # what it adds to that for a near limb if a layer is at the top of the stack
RIDER_AREA = 0.02  # of the character's
UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Match:
    """Layers are told by `identities`, across the drawings."""

    allowed: dict[Hashable, set[int]]  # the parts that each may show; ink and shading are left out
    heights: dict[int, float]  # of the parts that have a layer: 0 to 1, how far forward it is
    riders: list[Part]  # numbered after the other parts

    def choices(self, layers: Sequence[ArtLayer], canvas: Canvas, parts: int) -> tuple[Indices, Flags]:
        """[height, width] the layer that shows, or UNKNOWN; and [layer + 1, part] whose each may be."""
        top, allowed = (
            np.full((canvas.height, canvas.width), UNKNOWN),
            np.ones((len(layers) + 1, parts), bool),
        )
        for number, (layer, name) in enumerate(zip(layers, _names(layers), strict=True)):
            if name in self.allowed:
                top[reframed(layer.pixels, layer.box, canvas)[..., 3] > 127] = number
                allowed[number] = np.isin(np.arange(parts), list(self.allowed[name]))
        return np.where(near(top != UNKNOWN, 2), spread(top, top != UNKNOWN), UNKNOWN), allowed

    def painted_whole(
        self, layers: Sequence[ArtLayer], owners: Indices, part: int, size: float
    ) -> Pixels | None:
        """The part's own layers, if they go on under what covers them."""
        canvas, own = Canvas.of(owners), []
        for layer, name in zip(layers, _names(layers), strict=True):
            seen = owners[reframed(layer.pixels, layer.box, canvas)[..., 3] > 127]
            shown = [np.count_nonzero(seen == each) for each in self.allowed.get(name, ())]
            if self.allowed.get(name) == {part} or (
                part in self.allowed.get(name, ()) and np.count_nonzero(seen == part) > 0.9 * sum(shown)
            ):
                own.append(layer)
        picture = flattened(own, canvas)
        under = (picture[..., 3] > 127) & ~near(owners == part, max(DEEP * size, 3))
        return picture if under.sum() > 0.02 * np.count_nonzero(picture[..., 3]) else None


def match_layers(examples: Examples, parts: list[Part], capsules: list[Capsule]) -> Match | None:
    """None unless the layers tell some parts from others."""
    rows: dict[Hashable, list[Floats]] = defaultdict(list)
    titles = {}
    for layers, points, pixels in zip(examples.art_layers, examples.points, examples.pictures, strict=True):
        step, canvas = max(round(examples.size / SAMPLES), 1), Canvas.of(pixels)
        masks = [capsule.mask(points, canvas.in_samples(step), step) for capsule in capsules if layers]
        covered = np.zeros(masks[0].shape if masks else 0, bool)
        for number, (art, name) in reversed(list(enumerate(zip(layers, _names(layers), strict=True)))):
            solid = reduced(reframed(art.pixels, art.box, canvas), step)[..., 3] > 127
            if not _is_ink(art, examples.size) and solid.any():
                rows[name].append(
                    _measured(solid, covered, masks, examples.size / step, number / len(layers))
                )
                titles[name], covered = art.name, covered | solid
    if len(rows) < 2:
        return None
    # Each [layer, part].
    overlaps, within, away, heights, areas = np.array(
        [np.mean(found, 0) for found in rows.values()]
    ).swapaxes(0, 1)
    heights, areas = heights[:, 0], areas[:, 0]
    is_limb = np.array([part.kind == "limb" for part in parts])
    is_paired = np.array([part.twin is not None for part in parts])
    mains = _main_layers(np.where(is_paired & (within < WITHIN), 0, overlaps), heights, parts, examples)
    if len(mains) < 2:
        return None

    allowed, riders = {}, list[Part]()
    unlayered = set(range(len(parts))) - set(mains)
    for layer, name in enumerate(rows):
        own = [part for part, main in mains.items() if main == layer]
        limbs = [
            p
            for p in np.flatnonzero(is_limb).tolist()
            if p in mains and within[layer, p] > WITHIN and _adjacent(layer, p, mains, heights)
        ]
        bodies = [p for p in range(len(parts)) if parts[p].kind in ("trunk", "head")]
        host = min(bodies, key=away[layer].__getitem__)
        if own:
            allowed[name] = {own[0]} | {
                p for p in unlayered if not is_limb[own[0]] or parts[p].parent == own[0]
            }
        elif limbs:
            allowed[name] = {max(limbs, key=lambda p: within[layer, p] + overlaps[layer, p])}
        elif (
            np.count_nonzero(overlaps[layer] > 0.08) > 3
            and heights[layer] > heights[list(mains.values())].max()
        ):
            continue  # shading over the whole figure
        elif (
            host in mains
            and areas[layer] > RIDER_AREA
            and not _adjacent(layer, host, mains, heights)
            and not unlayered
        ):
            mains[len(parts) + len(riders)] = layer
            allowed[name] = {len(parts) + len(riders)}
            riders.append(Part(titles[name], "rider", (), host))
        else:
            allowed[name] = {host} | unlayered
    return Match(allowed, {part: float(heights[layer]) for part, layer in mains.items()}, riders)


def _names(layers: Sequence[ArtLayer]) -> list[Hashable]:
    return list(identities(layer.name for layer in layers))


def _is_ink(layer: ArtLayer, size: float) -> bool:
    """Thin, yet all over the figure."""
    is_thin = distance_to(np.pad(layer.pixels[..., 3] < 128, 1, constant_values=True)).max() <= max(
        THIN * size, 1.5
    )
    return bool(is_thin and max(layer.box.width, layer.box.height) > size)


def _measured(solid: Flags, covered: Flags, masks: list[Flags], size: float, height: float) -> Floats:
    """[5, part]: its overlap with each capsule, its share in it, its distance from it; its height and area.

    Where it is covered, the artist may have left it unpainted, so there only its paint counts.
    """
    away = [distance_to(mask)[solid] / size for mask in masks]
    overlaps = [np.count_nonzero(solid & mask) / np.count_nonzero(solid | mask & ~covered) for mask in masks]
    # A cape lies behind all of the trunk, but it is the coat that shows there.
    overlaps[TRUNK] *= 0.5 + np.count_nonzero(solid & ~covered & masks[TRUNK]) / (
        np.count_nonzero(masks[TRUNK]) + 1
    )
    within, means = [np.mean(each <= SLACK) for each in away], [each.mean() for each in away]
    return np.array(np.broadcast_arrays(overlaps, within, means, height, solid.sum() / size**2))


def _main_layers(overlaps: Floats, heights: Floats, parts: list[Part], examples: Examples) -> dict[int, int]:
    """By part. The trunk chooses first, then the limbs from near to far, as a far one may not show."""
    skeleton, mains = examples.skeleton, dict[int, int]()
    layers = [skeleton.layers[part.keypoints[0 if part.kind == "trunk" else -1]] for part in parts]
    for index in sorted(range(len(parts)), key=lambda index: (parts[index].kind == "limb", -layers[index])):
        possible = (overlaps[:, index] > OWN) & ~np.isin(np.arange(len(heights)), list(mains.values()))
        scores, twin = overlaps[:, index], parts[index].twin
        if layers[index] < layers[TRUNK] and TRUNK in mains:
            possible &= heights < heights[mains[TRUNK]]
        if twin is not None and layers[index] > layers[twin]:
            scores = scores + STACKING * heights
        if possible.any():
            mains[index] = int(np.where(possible, scores, -1).argmax())
    return mains


def _adjacent(layer: int, part: int, mains: dict[int, int], heights: Floats) -> bool:
    """Whether no other part's main layer lies between this one and the part's."""
    low, high = sorted((heights[layer], heights[mains[part]]))
    return not any(low < heights[main] < high for main in mains.values())
