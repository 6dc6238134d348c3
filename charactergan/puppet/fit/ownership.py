"""Which part each pixel of a drawing shows, from the network, the art's edges, the bones and the artist.

It is a minimum cut: a border is cheap along an edge, and a part is cheap where the network sees it and near
its bones. So the network's coarse borders settle on the art's own lines.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from charactergan.core.alpha import reduced
from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.masks import joined_to, near, spread, subsampled
from charactergan.core.plane import Complex, Flags, Floats, Indices
from charactergan.puppet.fit.capsules import Capsule, read_at
from charactergan.puppet.fit.estimate import Estimate
from charactergan.puppet.fit.graph_cut import Regions, cheapest_labels, colours_of, find_regions
from charactergan.puppet.fit.line_art import LineArt
from charactergan.puppet.fit.ownership_costs import region_costs
from charactergan.puppet.fit.parts import Part

NOBODY = -1
REGIONS_ACROSS = 30  # the character's size

# Costs and lengths count as in `ownership_costs`.
NETWORK_TRUST = 30.0  # per area and negative log of its chance
LEAST_CHANCE = 0.007  # so that layers can overrule it
HINT_CLAIM = 200.0  # per area, right at a hint
WRONG_LAYER = 600.0  # per area
HINT_REACH, EDGE_DISTANCE = 0.08, 0.1  # over which a hint fades, and what crossing an edge counts as
DOUBT_REACH = 0.3
HINT_RADIUS = 0.02  # around a hint, nothing overrules it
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
        estimate: Estimate,
    ) -> Indices:
        """[height, width], cut at every `step`th pixel. `depths` [part] are higher in front."""
        small = reduced(pixels, step)
        figure = small[..., 3] > 0
        side = max(round(self.size / step / REGIONS_ACROSS), 1)
        colours = colours_of(small)
        if layers:
            top = subsampled(layers.top, step)
            colours = np.dstack([colours, top.astype(np.float32)])
        regions = find_regions(colours, figure, side)
        lines = replace(self.line_art, width=self.line_art.width / step).lines(small)
        capsules = [replace(capsule, radii=capsule.radii / step) for capsule in self.capsules]
        costs = region_costs(
            self.parts, capsules, regions, small, lines, points / step, depths, self.size / step
        )
        chances = np.array([estimate.showing(part, Canvas.of(small), step) for part in range(len(costs))])
        gains, trust = self._hinted(regions, hints, step, chances)
        surprises = np.array([regions.sums(-np.log(each + LEAST_CHANCE)) for each in chances])
        costs += surprises * trust * NETWORK_TRUST * (step / self.size) ** 2 - gains
        if layers:
            costs += [
                regions.sums(~allowed[top]) * (WRONG_LAYER * (step / self.size) ** 2)
                for allowed in layers.allowed.T
            ]
        labels = np.append(cheapest_labels(regions, costs * self.size / step), NOBODY)[regions.labels]
        labels = spread(labels if layers else self._without_islands(labels, hints, step), labels != NOBODY)
        labels = labels.repeat(step, 0).repeat(step, 1)[: len(pixels), : pixels.shape[1]]
        return np.where(pixels[..., 3] > 0, labels, NOBODY)

    def _hinted(self, regions: Regions, hints: Hints, step: int, chances: Floats) -> tuple[Floats, Floats]:
        """[part, region]: what each gains from the hint that is nearest within the paint.

        And [region], how far the network is still believed: not near a hint that it gets wrong.
        """
        gains, size = np.zeros((len(self.parts), len(regions))), self.size / step
        if not len(hints.spots):
            return gains, np.ones(len(regions))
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
        doubts = np.zeros(len(regions))
        doubts[marked] = (
            1 - read_at(chances.transpose(1, 2, 0), hints.spots / step)[np.arange(len(marked)), hints.parts]
        )
        return gains, 1 - doubts[nearest.clip(min=0)] * (away < DOUBT_REACH)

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
