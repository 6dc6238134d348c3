"""Putting the rough borders between parts onto the art's very edges."""

import cv2
import numpy as np

from charactergan.core.canvas import Pixels
from charactergan.core.masks import distance_to, joined_to, near, spread
from charactergan.core.plane import Floats, Indices
from charactergan.puppet.fit.graph_cut import colours_of, walked
from charactergan.puppet.fit.ownership import NOBODY, REGIONS_ACROSS, Segmenter


def refined(segmenter: Segmenter, pixels: Pixels, labels: Indices, depths: Floats) -> Indices:
    """With smooth borders that lie on the edges, and each line between two parts on the nearer."""
    everywhere = spread(labels, labels != NOBODY).astype(np.float32)
    borders = cv2.morphologyEx(everywhere, cv2.MORPH_GRADIENT, np.ones((2, 2))) > 0
    doubtful = near(borders & (labels != NOBODY), 0.6 * segmenter.size / REGIONS_ACROSS)
    lines = segmenter.line_art.lines(pixels)
    # Thin parts would have no sure pixel left.
    for part in range(len(segmenter.parts)):
        inside = distance_to((labels != part) | lines)
        doubtful &= ~((inside > 1.5) & (inside >= cv2.dilate(inside, np.ones((5, 5)))))
    labels = walked(colours_of(pixels), labels, doubtful)
    kept = (pixels[..., 3] > 127) & ~(lines & near(borders, 3 * segmenter.line_art.width))
    labels = np.where(labels == NOBODY, NOBODY, spread(labels, kept))
    for part in np.argsort(depths) if segmenter.line_art.width else ():
        behind = np.append(depths < depths[part], False)[labels]
        labels[lines & behind & near((labels == part) & ~lines, segmenter.line_art.width + 1.2)] = part
    for part in np.argsort(depths)[1:] if segmenter.line_art.width else ():
        # Where a line of the part behind meets this one's outline, it has left a spur.
        own, radius = labels == part, segmenter.line_art.width
        spurs = own & lines & ~near(distance_to(~own) > radius, radius + 0.7)
        spurs = joined_to(near((labels != NOBODY) & ~own, 1), spurs)
        labels[spurs] = spread(labels, (labels != NOBODY) & ~own)[spurs]
    # A bit of line may have gone to paint that is near, but across a gap.
    solid = pixels[..., 3] > 127
    joined = np.any([joined_to(kept, solid & (labels == part)) for part in range(len(segmenter.parts))], 0)
    return np.where(labels == NOBODY, NOBODY, spread(labels, joined))
