"""The order in which segments are drawn, by the skeleton and by the artist's layers."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from charactergan.core.plane import Floats
from charactergan.core.pose import Pose
from charactergan.puppet.fit.anatomy import Anatomy
from charactergan.puppet.fit.parts import TRUNK, default_ranks
from charactergan.puppet.order import Order, moved_beside


def first_order(anatomy: Anatomy) -> Order:
    """The skeleton's layers. A limb's end covers its start."""
    segments = anatomy.segments
    ranks = default_ranks(anatomy.parts, anatomy.bind)[segments.part].argsort(kind="stable").argsort()
    order = Order(np.array(anatomy.skeleton.layers)[segments.owner], ranks)
    behind = np.array([part.is_behind for part in anatomy.parts])[segments.part]
    return moved_beside(order, behind, ~behind, False)


def part_depths(anatomy: Anatomy, order: Order, pose: Pose) -> Floats:
    segments = anatomy.segments
    depths = order.depths(order.layers_in(pose, anatomy.skeleton, segments))
    return np.array([np.median(depths[segments.part == part]) for part in range(len(anatomy.parts))])


def as_stacked(order: Order, anatomy: Anatomy, heights: Mapping[int, float]) -> Order:
    """With parts in the order of their `heights`, as far as they have one. The trunk stays in its layer."""
    parts = anatomy.segments.part
    stack = sorted(heights, key=heights.__getitem__)
    middle = stack.index(TRUNK) if TRUNK in stack else 0
    for neighbours, in_front in ((stack[middle:], True), (stack[middle::-1], False)):
        for placed, part in pairwise(neighbours):
            depths = order.depths(order.layers)
            if (np.median(depths[parts == part]) > np.median(depths[parts == placed])) != in_front:
                order = moved_beside(order, parts == part, parts == placed, in_front)
    return order
