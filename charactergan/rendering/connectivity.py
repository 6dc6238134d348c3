"""Judging a mask, and searching for a pose whose mask is whole."""

from collections.abc import Callable

import cv2
import numpy as np

from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.plane import Complex, Floats, as_complex, as_pairs
from charactergan.rendering.pieces import SPECK, labelled_pieces

# A loose piece under this share of the character's area, with no bone through it, is a blot.
BLOT = 0.02
CRACK = 0.03  # in character sizes: a wider gap is a tear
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


def bridged(pixels: Pixels, size: float) -> Pixels:
    """Each piece that is only a crack away from the largest, joined to it by a stroke of its edge colour."""
    count, labels = labelled_pieces(pixels)
    edges = [
        as_complex(np.vstack(cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0])[:, 0])
        for mask in ((labels == piece).astype(np.uint8) for piece in range(1, count + 1))
    ]
    body, pixels = edges.pop(np.bincount(labels.ravel())[1:].argmax()), pixels.copy()
    for edge in (edge[:: len(edge) // 500 + 1] for edge in edges):
        gaps = np.abs(body[:, None] - edge)
        on_body, on_piece = np.unravel_index(gaps.argmin(), gaps.shape)
        if gaps.min() < 2 + CRACK * size:
            (x, y), end = as_pairs(np.array([edge[on_piece], body[on_body]])).astype(int).tolist()
            stroke = np.zeros(labels.shape, np.uint8)
            cv2.line(stroke, (x, y), end, 255, 1 + int(size / 100), cv2.LINE_AA)
            pixels[(stroke > pixels[..., 3]) & (labels == 0), :3] = pixels[y, x, :3]
            pixels[..., 3] = np.maximum(pixels[..., 3], stroke)
    return pixels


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
