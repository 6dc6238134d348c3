"""Which way a character faces in its drawings."""

from collections.abc import Sequence

import numpy as np

from charactergan.core.plane import Complex
from charactergan.core.skeleton import Skeleton
from charactergan.motion.capture import Facing
from charactergan.motion.joint_names import Side
from charactergan.motion.presets import words
from charactergan.motion.presets.figure import Kind
from charactergan.motion.presets.limbs import CLEAR_BEND, Chain, bend, has_toe
from charactergan.motion.presets.words import says

MANY = 5  # drawings


def facing_of(
    skeleton: Skeleton, seen: Complex, best: int, sides: dict[Chain, Side], legs: Sequence[Chain], kind: Kind
) -> Facing:
    points = seen[best]
    wings = [points[chain[-1]].real - points[chain[0]].real for chain in sides if chain not in legs]
    if kind == "bird" and min(wings) < 0 < max(wings) and abs(sum(wings)) < 0.3 * np.ptp(wings):
        return "front"
    if kind != "biped_side":
        for vocabulary, sign in ((f"front {words.HEAD} {words.FACE}", 1), ("back rear tail", -1)):
            if found := [k for k, name in enumerate(skeleton.keypoints) if says(name, vocabulary)]:
                return "left" if sign * (points[found].real.mean() - points.real.mean()) < 0 else "right"
        free = sorted(set(range(len(points))) - {keypoint for chain in sides for keypoint in chain})
        highest = max(points[free], key=np.imag, default=points.mean())
        return "left" if sides and highest.real < points.real.mean() else "right"

    # Toes and knees point forwards. From the front, those of one leg point against the other's.
    toes = [-bend(seen[:, list(leg[-3:])].T).mean() for leg in legs if has_toe(skeleton, leg)]
    knees = [bend(seen[:, list(leg[:3])].T).mean() for leg in legs if len(leg) > 2]
    if toes and min(toes) < -CLEAR_BEND and max(toes) > CLEAR_BEND:
        return "front"
    nearer = sum(skeleton.layers[chain[-1]] * (1 if side == "right" else -1) for chain, side in sides.items())
    for signs in (toes, knees):
        if signs and abs(np.mean(signs)) > CLEAR_BEND and (nearer or min(signs) * max(signs) > 0):
            return "left" if np.mean(signs) < 0 else "right"
    apart = (seen[:, legs[0][-1]] - seen[:, legs[-1][-1]]).real
    if not nearer or (len(seen) > MANY and min(apart) * max(apart) > 0):  # the feet never pass each other
        return "front"
    return "right" if nearer > 0 else "left"
