"""Judging a mask, and searching for a pose whose mask is whole."""

from collections.abc import Callable

import cv2
import numpy as np

from charactergan.character.canvas import Canvas, Pixels
from charactergan.plane import Complex, Floats, as_complex, as_pairs
from charactergan.rendering.pieces import SPECK, labelled_pieces

# A loose piece under this share of the character's area, with no bone through it, is a blot.
BLOT = 0.02
PRECISION = 0.5  # pixels
PROBE_GROWTH = 2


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


def crack_closing(pixels: Pixels, box: Canvas, points: Complex) -> Complex:
    """[keypoint]: the move that takes each one's piece to the largest piece."""
    count, labels = labelled_pieces(pixels)
    body = np.bincount(labels.ravel())[1:].argmax() + 1
    edges = []
    for piece in range(1, count + 1):
        contours = cv2.findContours((labels == piece).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[
            0
        ]
        edges.append(as_complex(np.vstack(contours)[:, 0] + (box.left + 0.5, box.top + 0.5)))
    gaps = [(edges[body - 1][:, None] - edge[:: len(edge) // 500 + 1]).ravel() for edge in edges]
    moves = np.array([gap[np.abs(gap).argmin()] for gap in gaps])
    return moves[np.argmin([np.abs(edge[:, None] - points).min(0) for edge in edges], 0)]


def first_holding(holds: Callable[[float], bool], stops: Floats) -> float | None:
    """The least distance up to the last of `stops` at which a pose holds together, if there is one.

    It probes from the near end: farther on, a limb may touch the body by chance and come off again.
    """
    probes = np.union1d(2 * PRECISION * PROBE_GROWTH ** np.arange(20), stops)
    torn = 0.0
    for whole in probes[(probes > 0) & (probes <= stops[-1])].tolist():
        if holds(whole):
            break
        torn = whole
    else:
        return None
    while whole - torn > max(PRECISION, whole / 100):
        middle = (torn + whole) / 2
        torn, whole = (torn, middle) if holds(middle) else (middle, whole)
    return float(whole)
