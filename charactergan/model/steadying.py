"""Undoing click noise: a part also listens to the other keypoints that keep their places on it."""

from dataclasses import dataclass

import numpy as np

from charactergan.core.plane import Complex, Floats, unit
from charactergan.model.parts import Indices, Placement

# Keypoints that wander less than this share of the character's size count as fixed on the part.
STILL = 0.02


@dataclass(frozen=True, eq=False)
class Steadying:
    places: Complex  # [part, keypoint], each keypoint's mean place on the fitted part
    weights: Floats  # [part, keypoint], summing to one per part
    centre: Floats  # [part, 4], the mean nudge
    limit: Floats  # [part, 4]: no nudge is larger, so a keypoint moved on purpose is followed
    gain: Floats  # [part, 1], how far the drawings bear these nudges out

    def nudges(self, placement: Placement, points: Complex) -> Floats:
        """[..., part, 4], as `nudged` takes them."""
        found = _best_fit(self.places, self.weights, placement, points) - self.centre
        return self.gain * self.limit * np.tanh(found / self.limit)


def _best_fit(places: Complex, weights: Floats, placement: Placement, points: Complex) -> Floats:
    seen = placement.to_part(points[..., None, :])
    seen_mean, mean = ((weights * z).sum(-1, keepdims=True) for z in (seen, places))
    turn = unit((weights * (places - mean) * (seen - seen_mean).conj()).sum(-1))
    shift = mean[..., 0] - turn * seen_mean[..., 0]
    return np.stack([np.angle(turn), np.zeros(turn.shape), shift.real, shift.imag], -1)


def find_steadying(
    placement: Placement, drawn: Complex, fitted: Complex, hops: Indices, size: float
) -> Steadying:
    """At full gain, from the keypoints as they lie on the fitted parts [drawing, part, keypoint]."""
    weights = 0.7**hops / (fitted.var(0) / size**2 + STILL**2) ** 1.5
    weights /= weights.sum(1, keepdims=True)
    found = _best_fit(fitted.mean(0), weights, placement, drawn)
    limit = np.minimum(3 * found.std(0), [0.3, 1, 0.06 * size, 0.06 * size]) + 1e-6
    return Steadying(fitted.mean(0), weights, found.mean(0), limit, np.ones((len(weights), 1)))
