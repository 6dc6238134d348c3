"""Which way a character faces in its drawings."""

from collections.abc import Sequence

import numpy as np

from charactergan.core import words
from charactergan.core.joint_names import Side
from charactergan.core.plane import Complex
from charactergan.core.skeleton import Skeleton
from charactergan.core.words import says
from charactergan.motion.anatomy.limbs import CLEAR_BEND, Chain, Kind, bend, has_toe
from charactergan.motion.capture import Facing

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
    if toes and abs(np.mean(toes)) > CLEAR_BEND:
        return "left" if np.mean(toes) < 0 else "right"
    layers = np.array([skeleton.layers[chain[-1]] for chain in sides])
    nearness = np.sign(layers - layers.mean())
    by_names = np.sign(nearness @ [1 if side == "right" else -1 for side in sides.values()])
    knee = float(np.mean(knees or [0]))
    if not by_names:
        agree = abs(knee) > CLEAR_BEND and min(knees) * max(knees) > 0
        return "front" if not agree else "left" if knee < 0 else "right"
    apart = (seen[:, legs[0][-1]] - seen[:, legs[-1][-1]]).real
    if len(seen) > MANY and abs(knee) < CLEAR_BEND and min(apart) * max(apart) > 0:  # the feet never pass
        return "front"
    # Whoever faces right shows their right side, and in a three-quarter view the near limbs lie to the left.
    starts = points[[chain[0] for chain in sides]].real
    by_places = -nearness @ (starts - starts.mean()) / max(np.ptp(points.imag), 1)
    return "left" if knee / 0.3 + by_names + np.clip(5 * by_places, -1.5, 1.5) < 0 else "right"
