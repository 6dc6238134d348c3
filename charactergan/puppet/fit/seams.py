"""Finding the limbs that flow into the body, as a horse's legs do, rather than lie on it like a cut-out's."""

import cv2
import numpy as np

from charactergan.core.canvas import Pixels
from charactergan.core.masks import near
from charactergan.core.plane import Flags, Indices, unit
from charactergan.puppet.fit.anatomy import Anatomy, Seam

FLAT = 20  # levels of 255 by which paint may change across a seam
FARTHEST = 0.5  # of the first bone


def flat_paint(pixels: Pixels) -> Flags:
    return cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(2) < FLAT


def find_seams(anatomy: Anatomy, pixels: Pixels, owners: Indices) -> dict[int, Seam]:
    is_flat, seams = flat_paint(pixels), {}
    for index, part in enumerate(anatomy.parts):
        if part.kind not in ("head", "limb"):
            continue
        rows, columns = np.nonzero((owners == index) & near(owners == part.parent, 1))
        root, first = anatomy.bind[list(part.keypoints[:2])]
        border = (columns + 1j * rows + (0.5 + 0.5j) - root) / unit(first - root)
        flat = border[is_flat[rows, columns]]
        if len(flat) > max(len(border) / 2, 2) and (along := np.median(flat.real)) < FARTHEST * abs(
            first - root
        ) * (1 + (part.kind == "head") / 2):
            seams[index] = Seam(float(along), float(np.ptp(flat.imag)) + 1)
    return seams
