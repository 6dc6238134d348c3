"""Telling a left limb from a right one by its shade, as artists paint the far one darker.

The search cannot be trusted with this: the shapes of a stride match as well with the legs exchanged.
"""

import numpy as np
from numpy.typing import NDArray

from charactergan.character.proposing.puppet import Example, Part, Puppet
from charactergan.character.proposing.sketch import Sketch, Spots

FEWEST_PIXELS = 9
SHADE_VARIANCE = 30  # in Lab units squared: what to expect until the drawings tell better
CONVINCING = 3  # the log of the odds at which two limbs are exchanged


def with_sides_by_shade(joints: Spots, puppet: Puppet, target: Sketch) -> Spots:
    found = puppet.cut(Example(target, joints, np.zeros(len(joints), bool)))
    joints = joints.copy()
    for near in (chains := puppet.chains()):
        far = puppet.twin_of(near)
        if far in chains[chains.index(near) :]:
            # A limb's first bone lies within the trunk.
            odds = sum(_log_odds(puppet, found, a, b) for a, b in zip(near[1:], far[1:], strict=True))
            if odds < -CONVINCING:
                joints[near + far] = joints[far + near]
    return joints


def _log_odds(puppet: Puppet, found: dict[int, Part], bone: int, twin: int) -> float:
    """For the two bones being the right way round, if their difference in colour is normally distributed."""
    known = [d for d in map(_difference, puppet.parts[bone], puppet.parts[twin]) if d is not None]
    seen = _difference(found[bone], found[twin])
    if seen is None or not known:
        return 0
    variance = (np.var(known, axis=0) * len(known) + SHADE_VARIANCE) / (len(known) + 0.5) + 4
    return float(np.sum(2 * seen * np.mean(known, axis=0) / variance))


def _difference(part: Part, twin: Part) -> NDArray[np.floating] | None:
    if min(len(part.looks), len(twin.looks)) < FEWEST_PIXELS:
        return None
    return np.median(part.looks[:, :3], axis=0) - np.median(twin.looks[:, :3], axis=0)
