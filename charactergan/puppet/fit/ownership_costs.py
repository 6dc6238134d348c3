"""What it costs to give each region of a drawing to each part, from the bones and the colours.

Costs count in lengths of cut through flat paint. All lengths and areas are in character sizes.
"""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter

from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.masks import distance_to, near
from charactergan.core.plane import Complex, Flags, Floats, as_pairs, unit
from charactergan.puppet.fit.capsules import Capsule, read_at
from charactergan.puppet.fit.graph_cut import Regions
from charactergan.puppet.fit.parts import TRUNK, Part

NEAR_CLAIM, FAR_CLAIM = 1.5, 0.3  # what a limb gains for each length of its capsule that it shows
BARE_CLAIM = 3.0  # likewise, where it has the figure's outline on both sides
BONE_CLAIM = 2.0  # for each length of bone that no other part may cover
BODY_CLAIM, COVERED = 8.0, 0.2  # per area of trunk or head, and the share of that under a nearer capsule
STRAY = {"trunk": 25.0, "rider": 25.0, "head": 40.0, "limb": 100.0}  # per area and distance from the capsule
NEAR_COLOUR, FAR_COLOUR = 5.0, 10.0  # per area of a limb that has the trunk's paint
RIM_COLOUR = 30.0  # likewise, outside its capsule

FOREIGN = 0.7  # a far limb's bone under paint that is this much more the trunk's is hidden
SPOTS_PER_DISC = 4
END_LENGTH = 0.08  # that the last keypoint counts for, as it lies on the hand or the head itself
OUTLINED = 25.0  # what a near limb gains per area that has its own outline,
SIDES_WITHIN = 1.6  # within so many of its radii
COLOUR_BINS = 16
APART = 0.08  # paint this far from the trunk's and the head's capsules is surely a limb's
BARE_WIDTH = 0.55  # of the trunk's; a stretch of the figure that is wider is more than one limb
STICKING_OUT = 1.4  # where the figure is more times as wide as a limb, that may be under the body


def region_costs(
    parts: list[Part],
    capsules: list[Capsule],
    regions: Regions,
    pixels: Pixels,
    lines: Flags,
    points: Complex,
    depths: Floats,
    size: float,
) -> Floats:
    """[part, region]. `capsules`, `points` and `size` are at the scale of `pixels`."""
    solid = pixels[..., 3] > 127
    masks, widths = (
        np.array([capsule.mask(points, Canvas.of(pixels)) for capsule in capsules]),
        distance_to(~solid),
    )
    body = np.asarray(masks[[part.kind != "limb" for part in parts]].any(0))
    bare, widest = np.zeros_like(masks), BARE_WIDTH * capsules[TRUNK].radii.max()
    for index in (index for index, part in enumerate(parts) if part.kind == "limb"):
        bare[index] = _bare(capsules[index], points, widths, body, widest)
    masks |= bare
    trunk_paint = _density(pixels, masks[TRUNK] & ~masks[depths > depths[TRUNK]].any(0))
    sure = masks & ~near(body, APART * size) | bare

    costs = np.zeros((len(parts), len(regions)))
    for index, (part, capsule) in enumerate(zip(parts, capsules, strict=True)):
        covered, is_near = masks[depths > depths[index]].any(0), depths[index] > depths[part.parent]
        home = masks[part.parent if part.kind == "rider" else index]
        per_area, may_show = STRAY[part.kind] * distance_to(home) / size, solid & ~covered & ~masks[TRUNK]
        if part.kind == "limb":
            claim = np.where(bare[index], BARE_CLAIM, NEAR_CLAIM if is_near else FAR_CLAIM)
            per_area -= claim * (masks[index] & ~covered) * size / (2 * np.median(capsule.radii))
            own_paint = _density(pixels, sure[part.twin or index] | (sure if is_near else bare)[index])
            foreign = (trunk_paint - own_paint).clip(min=0) / (trunk_paint + own_paint)
            colour_cost = np.where(masks[index], NEAR_COLOUR if is_near else FAR_COLOUR, RIM_COLOUR)
            outlined = _outlined(capsule, points, ~solid | lines) & (is_near or part.is_near)
            per_area += colour_cost * foreign * ~(bare[index] | outlined) - OUTLINED * outlined
            may_show &= is_near | (foreign < FOREIGN) | bare[index]
        else:
            covered |= masks[TRUNK] & (index != TRUNK)
            per_area -= BODY_CLAIM * masks[index] * np.where(covered, COVERED, 1)
        costs[index] = regions.sums(per_area) / size**2
        if part.kind in ("limb", "head"):
            room = capsule.radii * (STICKING_OUT if part.kind == "limb" else np.inf)
            costs[index] -= BONE_CLAIM * _bone_lengths(
                capsule.centres(points), room, regions, may_show, widths, size
            )
    return costs


def _bone_lengths(
    centres: Complex, room: Floats, regions: Regions, may_show: Flags, widths: Floats, size: float
) -> Floats:
    """[region]: how much bone shows in it, where the figure is no wider than the disc's `room`."""
    spots = (
        centres[:-1, None] + np.diff(centres)[:, None] * np.arange(SPOTS_PER_DISC) / SPOTS_PER_DISC
    ).ravel()
    lengths = np.abs(np.diff(spots, append=centres[-1])) / size
    lengths[-SPOTS_PER_DISC:] += END_LENGTH / SPOTS_PER_DISC
    seen = read_at(may_show, spots) & (read_at(widths, spots) < np.repeat(room[:-1], SPOTS_PER_DISC))
    return np.asarray(np.bincount(read_at(regions.labels, spots[seen]), lengths[seen], len(regions)), float)


def _bare(capsule: Capsule, points: Complex, widths: Floats, body: Flags, widest: float) -> Flags:
    """Where a limb stands clear of the body: its bone runs along the middle of the figure there."""
    centres, bare = capsule.centres(points), np.zeros(widths.shape, np.uint8)
    radii = read_at(widths, centres)
    across = 1j * unit(np.gradient(centres)) * radii * 1.7
    is_bare = np.maximum(read_at(widths, centres + across), read_at(widths, centres - across)) < radii / 3
    is_bare &= (radii < widest) & ~read_at(body, centres)
    for centre, radius in zip(centres[is_bare], radii[is_bare], strict=True):
        cv2.circle(bare, (int(centre.real), int(centre.imag)), round(1.2 * float(radius)), 1, -1)
    return (bare > 0) & ~body


def _outlined(capsule: Capsule, points: Complex, edges: Flags) -> Flags:
    """Where a limb has a line or an edge along both sides, as in trousers and not under a coat."""
    centres, outlined = capsule.centres(points), np.zeros(edges.shape, np.uint8)
    rays = (1j * unit(np.gradient(centres)) * capsule.radii)[:, None] * np.linspace(0, SIDES_WITHIN, 40)
    hits = np.array([read_at(edges, centres[:, None] + side * rays) for side in (1, -1)])
    reaches = hits.argmax(2)
    is_outlined = (reaches > 10).all(0)
    for disc in np.flatnonzero(is_outlined[:-1] & is_outlined[1:]):
        ends = [
            centres[d] + side * rays[d, reaches[int(side < 0), d]]
            for d in (disc, disc + 1)
            for side in (1, -1)
        ]
        cv2.fillConvexPoly(outlined, cv2.convexHull(as_pairs(np.array(ends)).astype(np.int32)), 1)
    return outlined > 0


def _density(pixels: Pixels, mask: Flags) -> Floats:
    """[height, width]: how common each pixel's colour is within the mask."""
    bins, counts = np.moveaxis(pixels[..., :3] // (256 // COLOUR_BINS), 2, 0), np.zeros((COLOUR_BINS,) * 3)
    np.add.at(counts, tuple(bins[:, mask & (pixels[..., 3] > 127)]), 1)
    return gaussian_filter(counts, 0.7)[tuple(bins)] / (counts.sum() + 1) + 1e-4
