"""Points of the picture as complex numbers, x + iy with y down, so that turning is multiplying."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating]
Complex = NDArray[np.complex128]
Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]


def as_complex(points: Floats) -> Complex:
    return points[..., 0] + 1j * points[..., 1]


def as_pairs(plane: NDArray[np.complexfloating]) -> Floats:
    return np.stack([plane.real, plane.imag], axis=-1)


def wrapped(angles: ArrayLike) -> Floats:
    return np.angle(np.exp(1j * np.asarray(angles)))


def unit(vectors: ArrayLike) -> Complex:
    return np.exp(1j * np.angle(np.asarray(vectors)))


def aligned(points: Complex, targets: Complex, weights: Floats) -> Complex:
    """`points` [..., n], turned and moved to lie best on `targets` (weighted Procrustes)."""
    weights = weights / weights.sum(-1, keepdims=True)
    centre = (weights * targets).sum(-1, keepdims=True)
    arms = points - (weights * points).sum(-1, keepdims=True)
    return centre + arms * unit((weights * (targets - centre) * arms.conj()).sum(-1, keepdims=True))


def scaled(points: Complex, factors: tuple[float, float]) -> Complex:
    """About the origin, in x and in y."""
    return as_complex(as_pairs(points) * factors)


def opening(upper: ArrayLike, lower: ArrayLike, distance: ArrayLike) -> Floats:
    """Two-bone IK by the law of cosines: the angle between the upper bone and the line to the goal."""
    a, b, c = map(np.asarray, (upper, lower, distance))
    return np.arccos(((a**2 + c**2 - b**2) / (2 * a * c + 1e-12)).clip(-1, 1))


def smoothstep(values: Floats) -> Floats:
    """0 up to 0, 1 from 1 on, and a smooth rise between."""
    share = values.clip(0, 1)
    return share * share * (3 - 2 * share)


def smoothed(values: Floats, sigma: float) -> Floats:
    """A Gaussian over time. The ends are continued by point reflection, which leaves a steady trend alone."""
    reach = int(3 * sigma) + 1
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return np.convolve(np.pad(values, reach, "reflect", reflect_type="odd"), weights / weights.sum(), "valid")
