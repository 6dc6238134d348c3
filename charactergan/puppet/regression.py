"""How much each drawing has to say about each segment of a new pose: Gaussian-process regression.

A segment sees a pose as the keypoints near it, in its own frame, as its angle on the canvas, and as a whole.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from charactergan.core.plane import Complex, Floats, Indices, unit
from charactergan.core.skeleton import Skeleton
from charactergan.puppet.segments import Segments

# Rows of: weight kept per bone of distance, weight of the angle, length scale, noise, weight of the whole.
KERNELS = np.array(list(product((0.15, 0.5), (0, 0.01, 0.1), (0.2, 1), (0.001, 0.01, 0.1), (0, 0.03, 0.3))))
WHOLE_RANGE = 0.3
KERNELS_PER_SEGMENT = 20
HEDGING = 0.3  # how much less likely a kernel may be and still get a say: a dozen drawings prove little
# Within about this share of the character's size, a pose takes on a drawing's own irregularities.
DRAWN_RANGE = 0.03
# The distance, likewise, at which a limb counts as far from every drawing.
FAR = 0.15


@dataclass(frozen=True, eq=False)
class PoseRegression:
    segments: Segments
    drawn: Complex  # [drawing, keypoint]
    hops: Indices  # [segment, keypoint], bones between them
    kernels: Floats  # [kernel, segment, 5], rows of KERNELS
    shares: Floats  # [kernel, segment], summing to one per segment

    def weigh(self, points: Complex) -> tuple[Floats, Floats]:
        """Each drawing's weight, and its distance in character sizes: both [segment, drawing]."""
        covariances, distances = self._compare(points)
        weights = (covariances[:, :, None] @ self.precisions)[:, :, 0]
        return (weights * self.shares[..., None]).sum(0), distances

    def distances(self, points: Complex) -> Floats:
        return self._compare(points)[1]

    @cached_property
    def precisions(self) -> Floats:
        """[kernel, segment, drawing, drawing]"""
        rows = [self._compare(points)[0] for points in self.drawn]
        return np.linalg.inv(np.stack(rows, 2) + 1e-6 * np.eye(len(self.drawn)))

    @cached_property
    def _drawn_views(self) -> tuple[Complex, Complex]:
        return _view(self.segments, self.drawn)

    @cached_property
    def _nearness(self) -> Floats:
        """[segment, keypoint, kernel + 1]; the last weighs keypoints for `distances`."""
        decay = np.vstack([self.kernels[..., 0], np.full(len(self.segments), 0.3)]).T
        weights = decay[:, None] ** self.hops[..., None]
        return weights / weights.sum(1, keepdims=True)

    def _compare(self, points: Complex) -> tuple[Floats, Floats]:
        """Covariances [kernel, segment, drawing] and distances [segment, drawing]."""
        (places, angles), (drawn_places, drawn_angles) = _view(self.segments, points), self._drawn_views
        moves, turns = np.abs(drawn_places - places).swapaxes(0, 1) ** 2, np.abs(drawn_angles - angles).T ** 2
        squared = (moves @ self._nearness).transpose(2, 0, 1)
        _, angle_weight, scale, noise, whole_weight = np.moveaxis(self.kernels, -1, 0)[..., None]
        scaled = np.sqrt(squared[:-1] + angle_weight * turns) / scale
        own = np.exp(-np.sqrt(squared[-1] + 0.01 * turns) / DRAWN_RANGE)
        whole = np.exp(-(self.drawn - points).std(1) / (WHOLE_RANGE * self.segments.size))
        return 1 + _matern(scaled) + noise * own + whole_weight * whole, np.sqrt(squared[-1])


def novelty(segments: Segments, distances: Floats) -> tuple[float, ...]:
    """See `Frame.novelty`."""
    return tuple(((segments.members * distances.min(1)[:, None]).max(0) / FAR).tolist())


def hops_to_segments(skeleton: Skeleton, segments: Segments) -> Indices:
    keypoints = range(len(skeleton.keypoints))
    between = np.array([[hops.get(k, 20) for k in keypoints] for hops in map(skeleton.hops_from, keypoints)])
    return np.array([between[members].min(0) for members in segments.members])


def plain_regression(
    segments: Segments, drawn: Complex, hops: Indices, kernel: Floats = KERNELS[0]
) -> PoseRegression:
    count = len(segments)
    return PoseRegression(segments, drawn, hops, np.tile(kernel, (1, count, 1)), np.ones((1, count)))


def fit_regression(segments: Segments, drawn: Complex, hops: Indices, products: Floats) -> PoseRegression:
    """Keep, for each segment, the kernels under which its shapes are most likely.

    `products` [segment, drawing, drawing] are the inner products of those shapes, less their mean.
    """

    def negative_log_likelihood(kernel: Floats) -> Floats:
        precision = plain_regression(segments, drawn, hops, kernel).precisions[0]
        volume = np.log(precision.sum((1, 2))) - np.linalg.slogdet(precision)[1]
        return np.log((precision * products).sum((1, 2)) + 1e-9) + volume / max(len(drawn) - 1, 1)

    costs = np.array([negative_log_likelihood(kernel) for kernel in KERNELS])
    best = costs.argsort(0, kind="stable")[:KERNELS_PER_SEGMENT]
    shares = np.exp((costs.min(0) - np.take_along_axis(costs, best, 0)) / HEDGING)
    return PoseRegression(segments, drawn, hops, KERNELS[best], shares / shares.sum(0))


def _matern(distances: Floats) -> Floats:
    """The covariance of a once-differentiable process, at distances in length scales."""
    return (1 + np.sqrt(3) * distances) * np.exp(-np.sqrt(3) * distances)


def _view(segments: Segments, points: Complex) -> tuple[Complex, Complex]:
    placement = segments.place(points)
    return placement.to_segment(points[..., None, :]) / segments.size, unit(placement.turn)
