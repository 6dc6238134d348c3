"""Whether a limb that the skeleton has in front passes behind the trunk, as a near leg does under a coat."""

from collections.abc import Sequence

import numpy as np

from charactergan.core.canvas import Pixels
from charactergan.core.masks import distance_to
from charactergan.core.plane import Complex, Indices
from charactergan.puppet.fit.anatomy import Anatomy
from charactergan.puppet.fit.capsules import Capsule, read_at
from charactergan.puppet.fit.parts import TRUNK, default_ranks
from charactergan.puppet.fit.seams import flat_paint

# Lengths of bone, in character sizes: that a leg must show over the trunk, and that the trunk may hide.
SHOWN_LEG, HIDDEN_LEG, HIDDEN_ARM = 0.15, 0.05, 0.15
FLAT_BORDER = 0.15  # the share of its border with the trunk that may have no edge


def passes_behind(
    anatomy: Anatomy, limb: int, capsule: Capsule, cuts: Sequence[tuple[Pixels, Complex, Indices]]
) -> bool:
    """`cuts` are drawings with their keypoints and each pixel's part.

    A leg stays in front only if its own outline runs on over the trunk. An arm, which swings over the trunk,
    goes behind only if most of it is hidden there.
    """
    evidence = []
    for pixels, points, owners in cuts:
        centres, to_trunk = capsule.centres(points), distance_to(owners == TRUNK)
        lengths, seen = np.abs(np.diff(centres, append=centres[-1])) / anatomy.size, read_at(owners, centres)
        over = (seen == limb) & (read_at(to_trunk, centres) < 1.5 * capsule.radii)
        border = flat_paint(pixels)[(owners == limb) & (to_trunk <= 1)]
        evidence.append((lengths @ over, lengths @ (seen == TRUNK), border.mean() if len(border) else 0))
    shown, hidden, flat = np.mean(evidence, 0).tolist()
    if default_ranks(anatomy.parts, anatomy.bind)[limb] < 0:
        return hidden > HIDDEN_LEG or flat > FLAT_BORDER or shown < SHOWN_LEG
    return hidden > max(HIDDEN_ARM, 2 * shown) and flat < FLAT_BORDER
