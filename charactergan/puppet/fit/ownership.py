"""Which part each pixel of a drawing shows, from the art's edges, the keypoints and the artist's hints.

It is a minimum cut: a border is cheap along an edge, and a part is cheap near its bones. So a limb runs on
over the body as far as its own outline goes with it, and ends at a hem.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from charactergan.core.alpha import reduced
from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.masks import distance_to, joined_to, near, spread
from charactergan.core.plane import Complex, Flags, Floats, Indices, unit
from charactergan.puppet.fit.capsules import Capsule, read_at
from charactergan.puppet.fit.graph_cut import Regions, cheapest_labels, find_regions, walked
from charactergan.puppet.fit.line_art import LineArt
from charactergan.puppet.fit.parts import TRUNK, Part

NOBODY = -1
REGIONS_ACROSS = 30  # the character's size

# Costs count in lengths of cut through flat paint. All lengths and areas are in character sizes.
NEAR_CLAIM, FAR_CLAIM = 1.5, 0.3  # what a limb gains for each length of its capsule that it shows
BARE_CLAIM = 3.0  # likewise, where it has the figure's outline on both sides
BONE_CLAIM = 2.0  # for each length of bone that no other part may cover
BODY_CLAIM, COVERED = 8.0, 0.2  # per area of trunk or head, and the share of that under a nearer capsule
STRAY = {"trunk": 25.0, "rider": 25.0, "head": 40.0, "limb": 100.0}  # per area and distance from the capsule
NEAR_COLOUR, FAR_COLOUR = 5.0, 10.0  # per area of a limb that has the trunk's paint
RIM_COLOUR = 30.0  # likewise, outside its capsule
HINT_CLAIM = 60.0  # per area, right at a hint
WRONG_LAYER = 300.0  # per area

FOREIGN = 0.7  # a far limb's bone under paint that is this much more the trunk's is hidden
COLOUR_BINS = 16
APART = 0.08  # paint this far from the trunk's and the head's capsules is surely a limb's
BARE_WIDTH = 0.55  # of the trunk's; a stretch of the figure that is wider is more than one limb
STICKING_OUT = 1.4  # where the figure is more times as wide as a limb, that may be under the body
HINT_REACH, EDGE_DISTANCE = 0.08, 0.1  # over which a hint fades, and what crossing an edge counts as
SLIVER = 0.35  # of a limb's radius: what is thinner, and lies on another part, is that one's
SHAVING = 0.05  # a piece this thin goes to what lies beside it,
SHAVING_COLOUR = 90  # if their colours are within so many levels
DETACHED = 0.25  # a piece of a part that lies this far from the rest of it is not its own


@dataclass(frozen=True, eq=False)
class Hints:
    """Spots of one drawing whose part the artist has told."""

    spots: Complex
    parts: Indices


@dataclass(frozen=True, eq=False)
class LayerHints:
    """What the artist's layers tell of one drawing."""

    top: Indices  # [height, width]: the layer that shows, or -1
    allowed: Flags  # [layer + 1, part]


@dataclass(frozen=True, eq=False)
class Segmenter:
    parts: list[Part]
    capsules: list[Capsule]
    line_art: LineArt
    size: float

    def owners(
        self,
        pixels: Pixels,
        points: Complex,
        depths: Floats,
        hints: Hints,
        layers: LayerHints | None,
        step: int,
    ) -> Indices:
        """[height, width], cut at every `step`th pixel. `depths` [part] are higher in front."""
        small = reduced(pixels, step)
        figure = small[..., 3] > 0
        side = max(round(self.size / step / REGIONS_ACROSS), 1)
        colours = _colours(small)
        if layers:
            top = np.pad(layers.top, (0, step), "edge")[step // 2 :: step, step // 2 :: step][
                : len(small), : small.shape[1]
            ]
            colours = np.dstack([colours, top.astype(np.float32)])
        regions = find_regions(colours, figure, side)
        costs = self._costs(regions, small, points / step, depths, step)
        if layers:
            costs += [
                regions.sums(~allowed[top]) * (WRONG_LAYER * (step / self.size) ** 2)
                for allowed in layers.allowed.T
            ]
        costs -= self._hinted(regions, hints, step)
        labels = np.append(cheapest_labels(regions, costs * self.size / step), NOBODY)[regions.labels]
        labels = spread(labels if layers else self._without_islands(labels, hints, step), labels != NOBODY)
        labels = labels.repeat(step, 0).repeat(step, 1)[: len(pixels), : pixels.shape[1]]
        return np.where(pixels[..., 3] > 0, labels, NOBODY)

    def refined(self, pixels: Pixels, labels: Indices, depths: Floats) -> Indices:
        """With smooth borders that lie on the edges, and each line between two parts on the nearer."""
        everywhere = spread(labels, labels != NOBODY).astype(np.float32)
        borders = cv2.morphologyEx(everywhere, cv2.MORPH_GRADIENT, np.ones((2, 2))) > 0
        doubtful = near(borders & (labels != NOBODY), 0.6 * self.size / REGIONS_ACROSS)
        lines = self.line_art.lines(pixels)
        # Thin parts would have no sure pixel left.
        for part in range(len(self.parts)):
            inside = distance_to((labels != part) | lines)
            doubtful &= ~((inside > 1.5) & (inside >= cv2.dilate(inside, np.ones((5, 5)))))
        labels = walked(_colours(pixels), labels, doubtful)
        kept = (pixels[..., 3] > 127) & ~(lines & near(borders, 3 * self.line_art.width))
        for index, capsule in enumerate(self.capsules):
            if self.parts[index].kind == "limb":
                own, radius = labels == index, SLIVER * float(np.median(capsule.radii))
                slivers = own & ~near(distance_to(~own) > radius, radius + 1)
                kept &= ~joined_to(near((labels != NOBODY) & ~own, 1), slivers)
            else:
                kept &= ~_shavings(pixels, labels == index, (labels != NOBODY) & ~lines, self.size)
        labels = np.where(labels == NOBODY, NOBODY, spread(labels, kept))
        for part in np.argsort(depths) if self.line_art.width else ():
            behind = np.append(depths < depths[part], False)[labels]
            labels[lines & behind & near((labels == part) & ~lines, self.line_art.width + 1.2)] = part
        # A bit of line may have gone to paint that is near, but across a gap.
        solid = pixels[..., 3] > 127
        joined = np.any([joined_to(kept, solid & (labels == part)) for part in range(len(self.parts))], 0)
        return np.where(labels == NOBODY, NOBODY, spread(labels, joined))

    def _costs(self, regions: Regions, pixels: Pixels, points: Complex, depths: Floats, step: int) -> Floats:
        """[part, region]. `pixels` and `points` are `step` times smaller than the drawing."""
        solid, size, box = pixels[..., 3] > 127, self.size / step, Canvas.of(pixels)
        capsules = [replace(capsule, radii=capsule.radii / step) for capsule in self.capsules]
        masks, widths = np.array([capsule.mask(points, box) for capsule in capsules]), distance_to(~solid)
        is_limb = np.array([part.kind == "limb" for part in self.parts])
        body, widest = masks[~is_limb].any(0), BARE_WIDTH * capsules[TRUNK].radii.max()
        bare = np.array(
            [
                _bare(capsule, points, widths, body, widest) & limb
                for capsule, limb in zip(capsules, is_limb, strict=True)
            ]
        )
        masks |= bare
        trunk_paint = _density(pixels, masks[TRUNK] & ~masks[depths > depths[TRUNK]].any(0))
        sure = masks & ~near(body, APART * size) | bare

        costs = np.zeros((len(self.parts), len(regions)))
        for index, (part, capsule) in enumerate(zip(self.parts, capsules, strict=True)):
            covered, is_near = masks[depths > depths[index]].any(0), depths[index] > depths[part.parent]
            per_area = (
                STRAY[part.kind] * distance_to(masks[part.parent if part.kind == "rider" else index]) / size
            )
            if part.kind == "limb":
                claim = np.where(bare[index], BARE_CLAIM, NEAR_CLAIM if is_near else FAR_CLAIM)
                per_area -= claim * (masks[index] & ~covered) * size / (2 * np.median(capsule.radii))
                twin = part.twin or index
                own_paint = _density(pixels, sure[twin] | (sure if is_near else bare)[index])
                foreign = (trunk_paint - own_paint).clip(min=0) / (trunk_paint + own_paint)
                colour_cost = np.where(masks[index], NEAR_COLOUR if is_near else FAR_COLOUR, RIM_COLOUR)
                per_area += colour_cost * foreign * ~bare[index]
            else:
                covered |= masks[TRUNK] & (index != TRUNK)
                per_area -= BODY_CLAIM * masks[index] * np.where(covered, COVERED, 1)
            costs[index] = regions.sums(per_area) / size**2

            if part.kind in ("limb", "head"):
                joints = capsule.centres(points)
                spots = (joints[:-1, None] + np.diff(joints)[:, None] * np.arange(4) / 4).ravel()
                lengths = np.abs(np.diff(spots, append=joints[-1])) / size
                lengths[-4:] += 0.02  # the last keypoint is on the hand or the head itself
                seen = read_at(solid & ~covered & ~masks[TRUNK], spots)
                if part.kind == "limb":
                    seen &= is_near | read_at((foreign < FOREIGN) | bare[index], spots)
                    seen &= read_at(widths, spots) < STICKING_OUT * np.repeat(capsule.radii[:-1], 4)
                np.subtract.at(costs[index], read_at(regions.labels, spots[seen]), BONE_CLAIM * lengths[seen])
        return costs

    def _hinted(self, regions: Regions, hints: Hints, step: int) -> Floats:
        """[part, region]: what each gains from the hint that is nearest within the paint."""
        gains, size = np.zeros((len(self.parts), len(regions))), self.size / step
        if not len(hints.spots):
            return gains
        marked = read_at(spread(regions.labels, regions.labels >= 0), hints.spots / step)
        lengths = 1 / REGIONS_ACROSS + EDGE_DISTANCE * (1 - regions.costs / regions.lengths).clip(min=0)
        graph = coo_array((lengths, regions.pairs), (len(regions),) * 2).tocsr()
        away, _, nearest = dijkstra(graph, False, np.unique(marked), True, min_only=True)
        told = np.zeros(len(regions), int)
        told[marked] = hints.parts
        areas = regions.sums(np.ones(regions.labels.shape)) / size**2
        gains[told[nearest.clip(min=0)], np.arange(len(regions))] = (
            HINT_CLAIM * areas * np.exp(-away / HINT_REACH)
        )
        gains[told[marked], marked] += 1
        return gains

    def _without_islands(self, labels: Indices, hints: Hints, step: int) -> Indices:
        """A part's loose pieces go to the parts around them: a button over a far arm, a heel, a plume.

        One stays if it shows from behind another part, as a cape does beside an arm.
        """
        kept, rim = labels != NOBODY, near(labels == NOBODY, 1.5)
        is_head = np.array([*(part.kind == "head" for part in self.parts), False])[labels]
        for part in np.unique(labels[kept]):
            own = labels == part
            pieces = np.asarray(cv2.connectedComponents(own.view(np.uint8))[1], np.intp)
            main = pieces == np.bincount(pieces[own]).argmax()
            told = read_at(pieces, hints.spots[hints.parts == part] / step)
            behind = joined_to(near(main, DETACHED * self.size / step), own) & joined_to(rim, own)
            behind &= joined_to(near((labels != NOBODY) & ~own & ~is_head, 1), own)
            kept &= ~own | main | behind | np.isin(pieces, told)
        return np.where(labels == NOBODY, NOBODY, spread(labels, kept))


def _shavings(pixels: Pixels, own: Flags, paint: Flags, size: float) -> Flags:
    """Thin pieces that were cut off a limb's far edge. The trunk's hull would reach out to them."""
    depths = distance_to(~own)
    loose = own & ~near(depths > min(SHAVING * size / 2, depths.max() / 2), SHAVING * size / 2 + 1)
    count, pieces = cv2.connectedComponents(loose.view(np.uint8))
    shavings = np.zeros_like(own)
    for piece in (pieces == number for number in range(1, count)):
        beside = near(piece, SHAVING * size) & paint & ~own
        if piece.sum() > 3 and beside.any():
            unlike = np.median(pixels[piece, :3], 0) - np.median(pixels[beside, :3], 0)
            shavings |= piece & (np.abs(unlike).max() < SHAVING_COLOUR)
    return shavings


def _bare(capsule: Capsule, points: Complex, widths: Floats, body: Flags, widest: float) -> Flags:
    """Where a limb stands clear of the body: its bone runs along the middle of the figure there."""
    centres, bare = capsule.centres(points), np.zeros(widths.shape, np.uint8)
    radii = read_at(widths, centres)
    if len(centres) < 2:
        return bare > 0
    across = 1j * unit(np.gradient(centres)) * radii * 1.7
    is_bare = np.maximum(read_at(widths, centres + across), read_at(widths, centres - across)) < radii / 3
    is_bare &= (radii < widest) & ~read_at(body, centres)
    for centre, radius in zip(centres[is_bare], radii[is_bare], strict=True):
        cv2.circle(bare, (int(centre.real), int(centre.imag)), round(1.2 * float(radius)), 1, -1)
    return (bare > 0) & ~body


def _density(pixels: Pixels, mask: Flags) -> Floats:
    """[height, width]: how common each pixel's colour is within the mask."""
    bins, counts = np.moveaxis(pixels[..., :3] // (256 // COLOUR_BINS), 2, 0), np.zeros((COLOUR_BINS,) * 3)
    np.add.at(counts, tuple(bins[:, mask & (pixels[..., 3] > 127)]), 1)
    return gaussian_filter(counts, 0.7)[tuple(bins)] / (counts.sum() + 1) + 1e-4


def _colours(pixels: Pixels) -> Floats:
    """Continued past the figure's edge, where faint pixels' own are unreliable."""
    return spread(pixels[..., :3], pixels[..., 3] > 127) * np.float32(1 / 255)
