"""How much each drawing has to say about each part of a new pose: Gaussian-process regression.

A part sees a pose as the keypoints near it, in its own frame, as its angle on the canvas, and as a whole.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from charactergan.core.plane import Complex, Floats, unit
from charactergan.core.skeleton import Skeleton
from charactergan.model.parts import Indices, Parts, Placement

# Rows of: weight kept per bone of distance, weight of the angle, length scale, noise, weight of the whole.
KERNELS = np.array(list(product((0.15, 0.5), (0, 0.01, 0.1), (0.2, 1), (0.001, 0.01, 0.1), (0, 0.03, 0.3))))
WHOLE_RANGE = 0.3
KERNELS_PER_PART = 20
HEDGING = 0.3  # how much less likely a kernel may be and still get a say: a dozen drawings prove little
# Within about this share of the character's size, a pose takes on a drawing's own irregularities.
DRAWN_RANGE = 0.03
# The distance, likewise, at which a limb counts as far from every drawing.
FAR = 0.15


@dataclass(frozen=True, eq=False)
class Likeness:
    parts: Parts
    drawn: Complex  # [drawing, keypoint]
    hops: Indices  # [part, keypoint], bones between them
    kernels: Floats  # [kernel, part, 5], rows of KERNELS
    shares: Floats  # [kernel, part], summing to one per part

    @cached_property
    def _drawn_views(self) -> tuple[Complex, Complex]:
        return _view(self.parts, self.parts.place(self.drawn), self.drawn)

    def _differences(self, placement: Placement, points: Complex) -> tuple[Floats, Floats]:
        """Squared, per keypoint [part, drawing, keypoint] and in angle [part, drawing]."""
        (places, angles), (drawn_places, drawn_angles) = (
            _view(self.parts, placement, points),
            self._drawn_views,
        )
        moves = (drawn_places - places).swapaxes(0, 1)
        return np.abs(moves) ** 2, np.abs(drawn_angles - angles).T ** 2

    @cached_property
    def _nearness(self) -> Floats:
        """[part, keypoint, kernel + 1]; the last weighs keypoints for `distances`."""
        decay = np.vstack([self.kernels[..., 0], np.full(len(self.parts), 0.3)]).T
        weights = decay[:, None] ** self.hops[..., None]
        return weights / weights.sum(1, keepdims=True)

    def _compare(self, placement: Placement, points: Complex) -> tuple[Floats, Floats]:
        """Covariances [kernel, part, drawing] and distances [part, drawing]."""
        moves, turns = self._differences(placement, points)
        squared = (moves @ self._nearness).transpose(2, 0, 1)
        _, angle_weight, scale, noise, whole_weight = np.moveaxis(self.kernels, -1, 0)[..., None]
        scaled = np.sqrt(squared[:-1] + angle_weight * turns) / scale
        distances = np.sqrt(squared[-1])
        own = np.exp(-np.sqrt(squared[-1] + 0.01 * turns) / DRAWN_RANGE)
        whole = np.exp(-(self.drawn - points).std(1) / (WHOLE_RANGE * self.parts.size))
        return 1 + matern(scaled) + noise * own + whole_weight * whole, distances

    @cached_property
    def precisions(self) -> Floats:
        """[kernel, part, drawing, drawing]"""
        rows = [self._compare(self.parts.place(points), points)[0] for points in self.drawn]
        return np.linalg.inv(np.stack(rows, 2) + 1e-6 * np.eye(len(self.drawn)))

    def weigh(self, placement: Placement, points: Complex) -> tuple[Floats, Floats]:
        """Each drawing's weight, and its distance in character sizes: both [part, drawing]."""
        covariances, distances = self._compare(placement, points)
        weights = (covariances[:, :, None] @ self.precisions)[:, :, 0]
        return (weights * self.shares[..., None]).sum(0), distances

    def distances(self, points: Complex) -> Floats:
        return self._compare(self.parts.place(points), points)[1]

    def weigh_without(self, drawing: int) -> Floats:
        """[part, drawing]: the weights for a drawing's pose, had it not been drawn."""
        rows = self.precisions[:, :, drawing]
        weights = -(rows / rows[..., drawing, None] * self.shares[..., None]).sum(0)
        weights[:, drawing] = 0
        return weights


def novelty(parts: Parts, distances: Floats) -> tuple[float, ...]:
    """See `Frame.novelty`."""
    return tuple(((parts.members * distances.min(1)[:, None]).max(0) / FAR).tolist())


def matern(distances: Floats) -> Floats:
    """The covariance of a once-differentiable process, at distances in length scales."""
    return (1 + np.sqrt(3) * distances) * np.exp(-np.sqrt(3) * distances)


def _view(parts: Parts, placement: Placement, points: Complex) -> tuple[Complex, Complex]:
    places: Complex = points[..., None, :] - placement.origin[..., None]
    places /= placement.turn[..., None] * parts.size
    return places, unit(placement.turn)


def hops_to_parts(skeleton: Skeleton, parts: Parts) -> Indices:
    keypoints = range(len(skeleton.keypoints))
    between = np.array([[hops.get(k, 20) for k in keypoints] for hops in map(skeleton.hops_from, keypoints)])
    return np.array([between[members].min(0) for members in parts.members])


def plain_likeness(parts: Parts, drawn: Complex, hops: Indices, kernel: Floats = KERNELS[0]) -> Likeness:
    return Likeness(parts, drawn, hops, np.tile(kernel, (1, len(parts), 1)), np.ones((1, len(parts))))


def fit_likeness(parts: Parts, drawn: Complex, hops: Indices, shapes: Floats) -> Likeness:
    """Keep, for each part, the kernels under which its `shapes` [part, drawing, feature] are most likely."""
    centred = shapes - shapes.mean(1, keepdims=True)
    gram = centred @ centred.swapaxes(1, 2)

    def surprise(kernel: Floats) -> Floats:
        precision = plain_likeness(parts, drawn, hops, kernel).precisions[0]
        volume = np.log(precision.sum((1, 2))) - np.linalg.slogdet(precision)[1]
        return np.log((precision * gram).sum((1, 2)) + 1e-9) + volume / max(len(drawn) - 1, 1)

    surprises = np.array([surprise(kernel) for kernel in KERNELS])
    best = surprises.argsort(0, kind="stable")[:KERNELS_PER_PART]
    shares = np.exp((surprises.min(0) - np.take_along_axis(surprises, best, 0)) / HEDGING)
    return Likeness(parts, drawn, hops, KERNELS[best], shares / shares.sum(0))
