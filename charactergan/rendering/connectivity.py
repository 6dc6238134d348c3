"""The paper's mask-connectivity correction, as a function of the pose alone."""

from collections.abc import Callable

import cv2
import numpy as np

from charactergan.character.canvas import Canvas, Pixels
from charactergan.plane import Complex, as_pairs
from charactergan.rendering.pieces import SPECK, labelled_pieces

# A loose piece under this share of the character's area, with no bone through it, is a blot.
BLOT = 0.02
# The least move leaves a joint hanging by a thread. A multiple of it is firm, and still starts from nothing.
FIRMNESS = 1.5
PRECISION = 0.5  # pixels
PROBE_GROWTH = 1.6


def without_blots(
    pixels: Pixels, box: Canvas, bones: Complex, pieces: int, size: float
) -> tuple[Pixels, bool]:
    """The picture less the loose bits that no bone accounts for, and whether at most `pieces` remain.

    `bones` are points along the skeleton.
    """
    count, labels = labelled_pieces(pixels)
    if count <= pieces:
        return pixels, True
    areas = np.bincount(labels.ravel())
    loose = np.argsort(-areas[1:], kind="stable")[pieces:] + 1
    x, y = (as_pairs(bones) - (box.left, box.top)).clip(0, (box.width - 1, box.height - 1)).astype(int).T
    blots = loose[areas[loose] < np.where(np.isin(loose, labels[y, x]), SPECK, BLOT) * size**2]
    if len(blots):
        is_blot = np.isin(labels, blots)
        with_fringe = cv2.dilate(is_blot.astype(np.uint8), np.ones((5, 5))) & (is_blot | (labels == 0))
        pixels = np.where(with_fringe[..., None], np.uint8(0), pixels)
    return pixels, len(blots) == len(loose)


def mended(way: Complex, is_whole: Callable[[Complex], bool]) -> Complex | None:
    """The pose on `way` [step, keypoint] that is a little past the first whole one; None if there is none."""
    travelled = np.concatenate([[0], np.abs(np.diff(way, axis=0)).max(1).cumsum()])

    def at(distance: float) -> Complex:
        return np.array([np.interp(distance, travelled, track) for track in way.T])

    # From the near end: farther on, a limb may touch the body by chance and come off again.
    probes = np.union1d(4 * PRECISION * PROBE_GROWTH ** np.arange(40), travelled[-2:])
    torn = 0.0
    for whole in probes[(probes > 0) & (probes <= travelled[-1])]:
        if is_whole(at(whole)):
            break
        torn = whole
    else:
        return None
    while whole - torn > max(PRECISION, whole / 100):
        middle = (torn + whole) / 2
        torn, whole = (torn, middle) if is_whole(at(middle)) else (middle, whole)
    # Firmness does not lead on to the last step, which changes the pose itself.
    firm = at(min(whole * FIRMNESS, max(whole, travelled[-2])))
    return firm if is_whole(firm) else at(whole)
