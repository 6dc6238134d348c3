"""Places for hidden keypoints, from the drawings that show them."""

import numpy as np

from charactergan.core.plane import Complex, aligned
from charactergan.core.skeleton import Skeleton


def with_hidden_placed(skeleton: Skeleton, points: Complex, drawn: Complex) -> Complex:
    """`points` [keypoint] with each NaN put as in the most alike of `drawn` [drawing, keypoint]."""
    shown = ~np.isnan(points)
    placed = points.copy()
    for keypoint in np.flatnonzero(~shown):
        hops = skeleton.hops_from(int(keypoint))
        nearness = np.array([0.2 ** min(hops.get(k, 20), 20) for k in range(len(points))]) * shown
        weights = nearness * ~np.isnan(drawn)
        usable = ~np.isnan(drawn[:, keypoint]) & weights.any(1)
        if not usable.any():
            placed[keypoint] = points[nearness.argmax()]
            continue
        weights = weights[usable] / weights[usable].sum(1, keepdims=True)
        ours = np.nan_to_num(points)
        theirs = aligned(np.nan_to_num(drawn[usable]), ours, weights)
        likeness = 1 / ((weights * abs(theirs - ours) ** 2).sum(1) + 1e-3) ** 2
        placed[keypoint] = np.average(theirs[:, keypoint], weights=likeness)
    return placed
