"""The choices that small steps cannot make: which part is in front, and a foot that is far off."""

from dataclasses import replace
from itertools import permutations

import numpy as np

from charactergan.core.plane import Flags
from charactergan.puppet.fit.joint_fit import Level
from charactergan.puppet.order import moved_beside

END_TURNS = np.radians([0, -20, 20, -40, 40, -65, 65, -90, 90])
# What a change must gain, as a share of the character's area: per radian, and per drawing.
TURN_COST, REORDER_COST = 0.0015, 0.0002
WITNESSES = 12
MOST_TRIALS = 200


def turn_ends(level: Level) -> None:
    """Hands and feet have no keypoint to aim them, so try a fan of angles in each drawing."""
    reach, each = level.reach(), np.eye(len(level.meshes.anatomy.ends.keypoints))
    for drawing in range(len(level.fits)):
        for end in level.registration.turning_ends:
            fit = level.fits[drawing]
            options = [replace(fit, turns=fit.turns + turn * each[end]) for turn in END_TURNS]
            costs = [level.mismatch(level.view(drawing, o.motion(level.meshes)[0], reach)) for o in options]
            level.fits[drawing] = options[np.argmin(costs + TURN_COST * np.abs(END_TURNS))]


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
