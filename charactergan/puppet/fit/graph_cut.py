"""Labelling a picture along its edges: regions, alpha expansion, and a random walker."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array
from scipy.sparse.csgraph import breadth_first_order, connected_components, maximum_flow
from scipy.sparse.linalg import splu

from charactergan.core.canvas import Pixels
from charactergan.core.masks import spread
from charactergan.core.plane import Flags, Floats, Indices

SAME_PAINT = 0.03  # colours 0 to 1 that differ by less
EDGE = 0.045  # a cut along a colour step this high costs half of one through flat paint
LEAST_COST = 0.03
SMALLEST_REGION = 3  # pixels
_CAPACITY = 2e8  # the flow is in whole numbers, which must fit 32 bits


@dataclass(frozen=True, eq=False)
class Regions:
    """Small patches of one paint."""

    labels: Indices  # [height, width]; -1 off the figure
    pairs: Indices  # [2, border], neighbours
    lengths: Indices  # [border], in pixels
    costs: Floats  # [border]: its length, less what runs along an edge

    def __len__(self) -> int:
        return int(self.labels.max()) + 1

    def sums(self, values: np.ndarray) -> Floats:
        return np.asarray(np.bincount(self.labels.ravel() + 1, values.ravel(), len(self) + 1)[1:], float)


def neighbouring(mask: Flags) -> Indices:
    """[2, pair]: pixels of the mask side by side or one above the other, counted through the picture."""
    numbers = np.arange(mask.size).reshape(mask.shape)
    across, down = mask[:, :-1] & mask[:, 1:], mask[:-1] & mask[1:]
    return np.hstack(
        [[numbers[:, :-1][across], numbers[:, 1:][across]], [numbers[:-1][down], numbers[1:][down]]]
    )


def colour_steps(colours: Floats, pairs: Indices) -> Floats:
    flat = colours.reshape(-1, colours.shape[2])
    return np.linalg.norm(flat[pairs[0]] - flat[pairs[1]], axis=1)


def paint_pieces(colours: Floats, mask: Flags) -> Indices:
    """A number for each stretch of one paint within the mask, and for each pixel outside it."""
    pairs = neighbouring(mask)
    alike = pairs[:, colour_steps(colours, pairs) < SAME_PAINT]
    graph = coo_array((np.ones(alike.shape[1]), alike), (mask.size,) * 2)
    return connected_components(graph, False)[1].reshape(mask.shape)


def find_regions(colours: Floats, figure: Flags, side: int) -> Regions:
    """None is larger than `side` pixels. `colours` may have further channels, such as an artist's layers."""
    rows, columns = np.indices(figure.shape)
    pieces = paint_pieces(np.dstack([colours, rows // side, columns // side]), figure)
    # Blended pixels on an edge, and grain, join the most alike of their neighbours.
    is_core = (np.bincount(pieces.ravel())[pieces] >= SMALLEST_REGION) | (rows % side + columns % side == 0)
    markers = np.where(is_core & figure, pieces + 1, 0).astype(np.int32)
    flooded = cv2.watershed((colours[..., :3] * 255).astype(np.uint8), markers.copy())
    flooded = np.where(markers > 0, markers, spread(flooded, flooded > 0))
    labels = np.full(figure.shape, -1)
    labels[figure] = np.unique(flooded[figure], return_inverse=True)[1]

    pairs, edges = neighbouring(figure), np.zeros(figure.size, np.float32)
    steps = colour_steps(colours, pairs)
    for pixels in pairs:
        np.maximum.at(edges, pixels, steps)
    ends = np.sort(labels.ravel()[pairs], 0)
    crossing = ends[0] != ends[1]
    costs = LEAST_COST + 1 / (1 + (edges[pairs[:, crossing]].max(0) / EDGE) ** 2)
    borders, which = np.unique(ends[0, crossing] * figure.size + ends[1, crossing], return_inverse=True)
    return Regions(
        labels,
        np.array(divmod(borders, figure.size)),
        np.bincount(which),
        np.bincount(which, costs).astype(float),
    )


def cheapest_labels(regions: Regions, costs: Floats) -> Indices:
    """[region], for `costs` [label, region] and the costs of the borders cut (Boykov et al. 2001)."""
    labels, settled, label = costs.argmin(0), 0, 0
    while settled < len(costs) and label < 3 * len(costs):
        switching = _expansion(regions, costs, labels, label % len(costs))
        labels = np.where(switching, label % len(costs), labels)
        settled, label = 1 if switching.any() else settled + 1, label + 1
    return labels


def _expansion(regions: Regions, costs: Floats, labels: Indices, label: int) -> Flags:
    """The regions that gain by taking `label`, as a minimum cut (Kolmogorov and Zabih 2004)."""
    count, (first, second) = len(labels), regions.pairs
    now, if_first, if_second = (
        regions.costs * differ
        for differ in (labels[first] != labels[second], labels[second] != label, labels[first] != label)
    )
    dearer = costs[label] - costs[labels, np.arange(count)]
    dearer += np.bincount(first, if_first - now, count) - np.bincount(second, if_first, count)
    source, sink, each = count, count + 1, np.arange(count)
    capacities = np.concatenate([if_first + if_second - now, np.abs(dearer)])
    starts = np.concatenate([first, np.where(dearer > 0, source, each)])
    ends = np.concatenate([second, np.where(dearer > 0, each, sink)])
    whole = (capacities * (_CAPACITY / (capacities.sum() + 1))).astype(np.int32)
    graph = csr_array((whole, (starts.astype(np.int32), ends.astype(np.int32))), (count + 2,) * 2)
    spare = (graph - maximum_flow(graph, source, sink).flow) > 0
    switching = np.zeros(count + 2, bool)
    switching[breadth_first_order(spare.T, sink, return_predecessors=False)] = True
    return switching[:count] & (labels != label)


def walked(colours: Floats, labels: Indices, doubtful: Flags) -> Indices:
    """`labels` with the doubtful ones as a random walk from there would first meet them (Grady 2006)."""
    pairs, free = neighbouring(labels >= 0), (doubtful & (labels >= 0)).ravel()
    if not free.any():
        return labels
    pairs = pairs[:, free[pairs].any(0)]
    weights = np.exp(-250 * colour_steps(colours, pairs) ** 2, dtype=float) + 0.001
    links = coo_array((np.tile(weights, 2), np.hstack([pairs, pairs[::-1]])), (labels.size,) * 2).tocsr()[
        free
    ]
    flat, each = labels.ravel(), np.arange(labels.max() + 1)
    stay = 1e-4  # so that a speck with no sure pixel keeps its label
    laplacian = diags_array(links.sum(1) + stay) - links[:, free]
    met = links @ ((flat[:, None] == each) & ~free[:, None]) + stay * (flat[free, None] == each)
    flat = flat.copy()
    flat[free] = splu(laplacian.tocsc(), "MMD_AT_PLUS_A").solve(met).argmax(1)
    return flat.reshape(labels.shape)


def colours_of(pixels: Pixels) -> Floats:
    """Continued past the figure's edge, where faint pixels' own are unreliable."""
    return spread(pixels[..., :3], pixels[..., 3] > 127) * np.float32(1 / 255)
