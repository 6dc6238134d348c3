"""Putting the rough borders between parts onto the art's very edges."""

import cv2
import numpy as np

from charactergan.core.canvas import Pixels
from charactergan.core.masks import distance_to, joined_to, near, spread
from charactergan.core.plane import Flags, Floats, Indices
from charactergan.puppet.fit.graph_cut import colours_of, walked
from charactergan.puppet.fit.ownership import NOBODY, REGIONS_ACROSS, Segmenter

SLIVER = 0.35  # of a limb's radius: what is thinner, and lies on another part, is that one's
SHAVING = 0.05  # in character sizes: a piece this thin goes to what lies beside it,
SHAVING_COLOUR = 90  # if their colours are within so many levels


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
    for index, capsule in enumerate(segmenter.capsules):
        if segmenter.parts[index].kind == "limb":
            own, radius = labels == index, SLIVER * float(np.median(capsule.radii))
            slivers = own & ~near(distance_to(~own) > radius, radius + 1)
            kept &= ~joined_to(near((labels != NOBODY) & ~own, 1), slivers)
        else:
            kept &= ~_shavings(pixels, labels == index, (labels != NOBODY) & ~lines, segmenter.size)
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
