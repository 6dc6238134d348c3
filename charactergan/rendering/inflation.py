"""Normals of a flat shape that is blown up like a balloon, as in Ink-and-Ray (Sýkora et al. 2014).

The height is the root of u, where u is 0 outside and its Laplacian is constant inside: a disc becomes a dome.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

Slopes = NDArray[np.complex64]  # a unit normal's x + iy, with y down. Its z points at the viewer.
LAPLACIAN = 2.0  # 4 makes a disc a half sphere, and 2 a limb a half cylinder
SWEEPS = 40  # of Jacobi's method, on each level of a cascadic multigrid
COARSEST = 8  # pixels
SMOOTHING = 1.5  # pixels, against the outline's stairs
_NEIGHBOURS = np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], np.float32) / 5


def inflated(alpha: NDArray[np.uint8]) -> Slopes:
    """They go on for a few pixels past the outline, where a filter reads."""
    u = cv2.GaussianBlur(_poisson(np.pad(alpha, 1) / np.float32(255)), (0, 0), SMOOTHING)
    down, across = np.gradient(u)
    outwards = -(across + 1j * down) / 2
    return (outwards / np.sqrt(np.abs(outwards) ** 2 + u + 1e-6))[1:-1, 1:-1].astype(np.complex64)


def _poisson(cover: np.ndarray) -> np.ndarray:
    height, width = cover.shape
    inside, u = (cover > 0.5).astype(np.float32), np.zeros_like(cover)
    if min(height, width) > COARSEST:
        even = np.pad(cover, ((0, height % 2), (0, width % 2)))
        coarse = _poisson(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        u = 4 * cv2.resize(coarse, None, fx=2, fy=2)[:height, :width]
    for _ in range(SWEEPS):
        u = cv2.filter2D(u, -1, _NEIGHBOURS, delta=LAPLACIAN / 5, borderType=cv2.BORDER_CONSTANT) * inside
    return u
