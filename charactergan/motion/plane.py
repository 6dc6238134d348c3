"""Points of the picture as complex numbers, x + iy with y down, so that turning is multiplying."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Reals = NDArray[np.float64]
Plane = NDArray[np.complex128]


def as_complex(points: Reals) -> Plane:
    return points[..., 0] + 1j * points[..., 1]


def as_points(plane: Plane) -> Reals:
    return np.stack([plane.real, plane.imag], axis=-1)


def wrapped(angles: ArrayLike) -> Reals:
    return np.angle(np.exp(1j * np.asarray(angles)))


def direction(vectors: ArrayLike) -> Plane:
    return np.exp(1j * np.angle(np.asarray(vectors)))


def smoothed(values: Reals, sigma: float) -> Reals:
    """A Gaussian over time. The ends are continued by point reflection, which leaves a steady trend alone."""
    reach = int(3 * sigma) + 1
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return np.convolve(np.pad(values, reach, "reflect", reflect_type="odd"), weights / weights.sum(), "valid")
