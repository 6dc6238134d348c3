"""Which way a pose faces, for a character that was drawn facing both."""

import numpy as np

from charactergan.core.plane import Complex

LEAN = 0.5  # radians that a pose may be turned by to match a drawing; more, and a mirror image matches too


def faces_other_way(points: Complex, drawn: Complex) -> bool:
    """Whether the mirror image of `points` is nearer to one of `drawn` [drawing, keypoint] than they are."""
    shown = ~np.isnan(points)
    ours, theirs = (
        points[shown] - points[shown].mean(),
        drawn[:, shown] - drawn[:, shown].mean(1, keepdims=True),
    )

    def distance(pose: Complex) -> float:
        lean = np.angle(theirs.conj() @ pose).clip(-LEAN, LEAN)
        return float(np.abs(theirs * np.exp(1j * lean)[:, None] - pose).sum(1).min())

    return distance(-ours.conj()) < distance(ours)
