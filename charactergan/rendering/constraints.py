"""Where the keypoints of a torn pose go: the way from it to a pose that holds together.

A timeline has no "keypoint moved last". So the blame goes to those that are farthest from the nearest
drawn pose: they stay where the animator put them, and their neighbours follow.
"""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from charactergan.core.plane import Complex, Floats, aligned, unit
from charactergan.puppet.segments import Segments

MOST_STRETCH, MOST_SOFT_STRETCH = 1.45, 3.0  # of a bone, over its mean length in the drawings
SLACK = 1.05  # a constraint pulls when it is this much longer than in any drawing
TRUNK_SLACK = 0.02  # in character sizes: likewise, how far a keypoint may slide on a trunk
# Likewise: how much farther a bone, or a limb's root, may go before it looks torn.
GAP, TRUNK_GAP = 0.08, 0.1
LIMB = 3  # bones, whose shortenings add up
SWEEPS = 300
BLAME = 4  # the power of its move that a keypoint weighs


class DistanceConstraints:
    """Each is a sum of keypoints whose length is limited: a bone, or a keypoint's offset on its trunk."""

    def __init__(self, segments: Segments, drawn: Complex) -> None:
        self._segments, self._drawn = segments, drawn
        each = np.eye(drawn.shape[1], dtype=complex)
        pairs = sorted(
            {pair for members in segments.members for pair in combinations(np.flatnonzero(members), 2)}
        )
        rows = [each[b] - each[a] for a, b in pairs]
        for members, rest in zip(segments.members, segments.rest, strict=True):
            if members.sum() > 2 and not segments.soft:
                best_fit = members / members.sum() + np.outer(rest, rest.conj()) / (
                    np.vdot(rest, rest) + 1e-9
                )
                rows += list((each - best_fit)[members])
        self._sums = np.array(rows)  # [constraint, keypoint]
        spans, on_trunk = np.abs(drawn @ self._sums.T), np.arange(len(rows)) >= len(pairs)
        self._taut = spans.max(0) * SLACK + on_trunk * TRUNK_SLACK * segments.size
        self._torn = np.maximum(
            self._taut, spans.mean(0) * (MOST_SOFT_STRETCH if segments.soft else MOST_STRETCH)
        )
        self._torn += np.where(on_trunk, TRUNK_GAP, GAP) * segments.size

    def pull(self, points: Complex) -> bool:
        """Whether any is longer than in the drawings. Until then the parts stay joined."""
        return bool((np.abs(self._sums @ points) > self._taut * self._segments.zoom(points)).any())

    def held(self, points: Complex, share: float, joined: NDArray[np.bool_]) -> Complex:
        """The pose with no constraint between `joined` keypoints longer than the parts can span.

        The more one is past that, the shorter all are held, so that no joint is left at its limit.
        """
        zoom, ends = self._segments.zoom(points), self._sums != 0
        torn = np.where((ends @ ~joined & ends).any(1), np.inf, self._torn * zoom)
        excess = (np.abs(self._sums @ points) - torn).max()
        if excess <= 0:
            return points
        reach = np.maximum(self._taut * zoom, torn - share * excess / LIMB)
        return self._eased(points, self._nearest_drawn(points), reach)

    def way_back(self, points: Complex) -> Complex:
        """[3, keypoint]: the pose, the pose once no constraint pulls, and the drawn pose nearest to that.

        On the straight line between the first two no constraint gets too long, so no other joint tears.
        """
        nearest = self._nearest_drawn(points)
        eased = self._eased(points, nearest, self._taut * self._segments.zoom(points))
        return np.array([points, eased, self._pinned(self._nearest_drawn(eased), points, nearest)])

    def _pinned(self, moved: Complex, points: Complex, nearest: Complex) -> Complex:
        """`moved`, shifted so that the keypoints to blame are where `points` has them."""
        return moved - np.average(moved - points, weights=self._moves(points, nearest) ** BLAME)

    def _eased(self, points: Complex, nearest: Complex, reach: Floats) -> Complex:
        # The sweeps would take long to carry the whole character after a keypoint that was thrown far.
        moves = self._moves(points, nearest)
        carried = ((np.abs(self._sums @ points) - reach).max() - 2 * self._segments.size).clip(min=0)
        eased = nearest + (points - nearest) * ((moves.max() - carried) / moves).clip(0, 1)
        for sweep in range(SWEEPS):
            spans = self._sums @ eased
            excess = (np.abs(spans) - reach).clip(min=0)
            if excess.max() < 0.05:
                break
            # The blame evens out in later sweeps, or two runaways that pull apart would never settle.
            yielding = self._sums.conj() * moves ** (-BLAME * min(1, 2 * (1 - sweep / SWEEPS)))
            pulls = (yielding / ((yielding * self._sums).real.sum(1, keepdims=True) + 1e-30)).T
            crowding = (np.abs(pulls) @ np.tanh(excess)).clip(min=1)
            eased = eased - (pulls @ (excess * unit(spans))) / crowding
        return self._pinned(eased, points, nearest)

    def _moves(self, points: Complex, nearest: Complex) -> Floats:
        return np.abs(points - nearest) + 0.02 * self._segments.size

    def _nearest_drawn(self, points: Complex) -> Complex:
        """The drawn poses, turned and moved onto `points` whatever a few runaways do, blended by nearness."""
        weights = np.ones(self._drawn.shape)
        for _ in range(8):
            theirs = aligned(self._drawn, points, weights)
            weights = 1 / (np.abs(theirs - points) + 0.02 * self._segments.size) ** 2
        return np.average(theirs, axis=0, weights=weights.sum(1) ** 4)
