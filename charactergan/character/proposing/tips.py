"""Finding the tip of a sword, a tail or a cape by its own look, where the puppet has lost it.

Such a part is thin or changes its shape, so covering the figure with rigid parts says little of its end.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from charactergan.character.proposing.puppet import Example, Puppet
from charactergan.character.proposing.sketch import GRID, Sketch, Spots, pixel_at

RADII = (1.5, 3, 6)  # in a sketch's pixels
SHAPE_WEIGHT = 200  # against Lab units
STICKS_OUT = 0.35  # the most of a tip's surroundings that the figure covers
NEARBY = 1.5  # in a sketch's pixels
LIKER = 3  # how many times liker another place must be


def with_tips_found(joints: Spots, puppet: Puppet, examples: Sequence[Example], target: Sketch) -> Spots:
    ends = [k for k in puppet.parents if not puppet.children(k) and k not in puppet.twins]
    known = np.array([_surroundings(each.sketch)[pixel_at(each.joints[ends])] for each in examples])
    near_figure = cv2.dilate(target.figure.view(np.uint8), np.ones((3, 3), np.uint8)) > 0
    spots, seen, joints = GRID[near_figure], _surroundings(target)[near_figure], joints.copy()
    for end, looks in zip(ends, known.transpose(1, 0, 2), strict=True):
        looks = looks[[not each.hidden[end] for each in examples]]
        if len(looks) and np.median(looks[:, -1]) < STICKS_OUT * SHAPE_WEIGHT:
            unlike = np.linalg.norm(seen[:, None] - looks, axis=2).min(1)
            if LIKER * unlike.min() < unlike[np.abs(spots - joints[end]) < NEARBY].min(initial=np.inf):
                joints[end] = spots[unlike.argmin()]
    return joints


def _surroundings(sketch: Sketch) -> NDArray[np.float32]:
    """[row, column, n]: the mean colour and the coverage within each radius, which no turn changes."""
    rings = []
    for radius in RADII:
        blurred = cv2.GaussianBlur(sketch.picture, (0, 0), radius)
        colour = cv2.cvtColor((blurred[..., :3] / blurred[..., 3:].clip(0.01)).clip(0, 1), cv2.COLOR_RGB2Lab)
        rings += [colour, blurred[..., 3:] * np.float32(SHAPE_WEIGHT / 255)]
    return np.dstack(rings)
