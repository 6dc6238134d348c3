"""Where the keypoints of a torn pose go: the way from it to a pose that holds together.

A timeline has no "keypoint moved last". So the blame goes to those that are farthest from the nearest
drawn pose: they stay where the animator put them, and their neighbours follow.
"""

from itertools import combinations

import numpy as np

from charactergan.model.parts import Parts
from charactergan.plane import Complex, Floats, unit

SLACK = 1.05  # a tether pulls when it is this much longer than in any drawing
TRUNK_SLACK = 0.02  # in character sizes: likewise, how far a keypoint may slide on a trunk
SWEEPS = 300
BLAME = 4  # the power of its move that a keypoint weighs


class Tethers:
    """Each is a sum of keypoints whose length is limited: a bone, or a keypoint's offset on its trunk."""

    def __init__(self, parts: Parts, drawn: Complex) -> None:
        self._parts, self._drawn = parts, drawn
        each = np.eye(drawn.shape[1], dtype=complex)
        pairs = sorted(
            {pair for members in parts.members for pair in combinations(np.flatnonzero(members), 2)}
        )
        rows, slack = [each[b] - each[a] for a, b in pairs], [0.0] * len(pairs)
        for members, rest in zip(parts.members, parts.rest, strict=True):
            if members.sum() > 2:
                best_fit = members / members.sum() + np.outer(rest, rest.conj()) / (
                    np.vdot(rest, rest) + 1e-9
                )
                rows += list((each - best_fit)[members])
                slack += [TRUNK_SLACK * parts.size] * members.sum()
        self._sums = np.array(rows)  # [tether, keypoint]
        self._lengths = np.abs(drawn @ self._sums.T).max(0) * SLACK + slack

    def pull(self, points: Complex) -> bool:
        return bool((np.abs(self._sums @ points) > self._reach(points)).any())

    def snap(self, points: Complex) -> bool:
        """Whether one is so long that no part could span it."""
        spans = np.abs(self._sums @ points) - self._parts.size
        return bool(spans.max() > 0 and (spans > 2 * self._reach(points)).any())

    def way_back(self, points: Complex) -> Complex:
        """[3, keypoint]: the pose, the pose once no tether pulls, and the drawn pose nearest to that.

        On the straight line between the first two no tether gets longer, so no other joint tears.
        """
        nearest, reach = self._nearest_drawn(points), self._reach(points)
        moves = np.abs(points - nearest) + 0.02 * self._parts.size
        eased = points
        for sweep in range(SWEEPS):
            spans = self._sums @ eased
            excess = (np.abs(spans) - reach).clip(min=0)
            if excess.max() < 0.05:
                break
            # Runaways that pull against each other give in too, in the end.
            yielding = self._sums.conj() * moves ** (-BLAME * min(1, 2 * (1 - sweep / SWEEPS)))
            pulls = (yielding / ((yielding * self._sums).real.sum(1, keepdims=True) + 1e-30)).T
            crowding = (np.abs(pulls) @ np.tanh(excess)).clip(min=1)
            eased = eased - (pulls @ (excess * unit(spans))) / crowding
        steps = np.array([points, eased, self._nearest_drawn(eased)])
        return steps - np.average(steps - points, axis=1, weights=moves**BLAME)[:, None]

    def _reach(self, points: Complex) -> Floats:
        return self._lengths * np.abs(self._parts.place(points).turn[0])

    def _nearest_drawn(self, points: Complex) -> Complex:
        """The drawn poses, turned and moved onto `points` whatever a few runaways do, blended by nearness."""
        weights = np.ones(self._drawn.shape)
        for _ in range(8):
            weights /= weights.sum(1, keepdims=True)
            centre = weights @ points
            theirs = self._drawn - (weights * self._drawn).sum(1, keepdims=True)
            turn = unit((weights * (points - centre[:, None]) * theirs.conj()).sum(1))
            aligned = centre[:, None] + turn[:, None] * theirs
            weights = 1 / (np.abs(aligned - points) + 0.02 * self._parts.size) ** 2
        return np.average(aligned, axis=0, weights=weights.sum(1) ** 4)
