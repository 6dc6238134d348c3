"""The choice that small steps cannot make: which part is in front."""

from itertools import permutations

import numpy as np

from charactergan.core.plane import Flags
from charactergan.puppet.fit.joint_fit import Level
from charactergan.puppet.order import moved_beside

REORDER_COST = 0.0002  # what a change must gain in each drawing, as a share of the character's area
WITNESSES = 12
MOST_TRIALS = 200


def reorder(level: Level) -> None:
    """Move each part, then each limb's outer bones, past another part if that fits the drawings better."""
    segments, reach = level.meshes.anatomy.segments, level.reach()
    witnesses = range(0, len(level.fits), -(-len(level.fits) // WITNESSES))
    vertices = [level.fits[drawing].motion(level.meshes)[0] for drawing in witnesses]

    def cost() -> float:
        views = (level.view(drawing, at, reach) for drawing, at in zip(witnesses, vertices, strict=True))
        return float(np.mean([level.mismatch(view) for view in views]))

    pairs = [
        (segments.part == a, segments.part == b) for a, b in permutations(np.unique(segments.part), 2) if a
    ]
    outer = [(moved & (moved.cumsum() > 1), rivals) for moved, rivals in pairs if moved.sum() > 1]
    least = cost()
    for trials in (pairs[:MOST_TRIALS], outer[:MOST_TRIALS]):
        while trials:
            before, options = level.order, []
            for moved, rivals in trials:
                level.order = moved_beside(
                    before, moved, rivals, not _in_front(before.depths(before.layers), moved, rivals)
                )
                options.append((cost(), level.order))
            best, order = min(options, key=lambda option: option[0])
            trials = [
                t for t, (each, _) in zip(trials, options, strict=True) if best < each < least - REORDER_COST
            ]
            level.order, least = (order, best) if best < least - REORDER_COST else (before, least)


def _in_front(depths: np.ndarray, moved: Flags, rivals: Flags) -> bool:
    return bool(np.median(depths[moved]) > np.median(depths[rivals]))
