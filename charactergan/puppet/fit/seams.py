"""Finding the limbs that flow into the body, as a horse's legs do, rather than lie on it like a cut-out's."""

import cv2
import numpy as np

from charactergan.core.canvas import Pixels
from charactergan.core.masks import near
from charactergan.core.plane import Complex, Indices, unit
from charactergan.puppet.fit.anatomy import Anatomy

FLAT = 20  # levels of 255 by which paint may change across a seam
SEAM_SHARE = 0.4  # of the border must be that flat
NEAREST, FARTHEST = 0.55, 0.8  # from the root: in widths of the seam, and of the first bone
NEAREST_ALONE = -0.5  # a neck or a tail may be cut before its root
MOST_POINTS = 40


def find_seams(anatomy: Anatomy, pixels: Pixels, owners: Indices) -> dict[int, Complex]:
    is_flat, seams = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(2) < FLAT, {}
    for index, part in enumerate(anatomy.parts):
        if part.kind not in ("head", "limb"):
            continue
        rows, columns = np.nonzero((owners == index) & near(owners == part.parent, 1))
        root, first = anatomy.bind[list(part.keypoints[:2])]
        border = (columns + 1j * rows + (0.5 + 0.5j) - root) / unit(first - root)
        flat = border[is_flat[rows, columns]]
        # A flat border that runs along the limb is an arm lying on a shirt of its own colour.
        is_across = len(flat) > max(SEAM_SHARE * len(border), 2) and np.ptp(flat.imag) > 0.6 * np.ptp(
            flat.real
        )
        # At a hip or a shoulder itself, the limb's round end closes the seam.
        nearest = NEAREST_ALONE if part.twin is None else NEAREST
        if is_across and nearest * np.ptp(flat.imag) < np.median(flat.real) < FARTHEST * abs(first - root):
            seams[index] = (root + border * unit(first - root))[:: len(border) // MOST_POINTS + 1]
    return seams
