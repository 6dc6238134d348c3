"""Which segments lie in front."""

from dataclasses import dataclass

import numpy as np

from charactergan.core.plane import Flags, Indices
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.puppet.segments import Segments


@dataclass(frozen=True, eq=False)
class Order:
    """The drawing order that the drawings show. Both [segment]."""

    layers: Indices  # in place of the skeleton's, unless a pose states its own
    ranks: Indices  # within a layer; more is nearer

    def layers_in(self, pose: Pose, skeleton: Skeleton, segments: Segments) -> Indices:
        layers = np.array(pose.layers)
        stated = layers != skeleton.layers
        stated[list(pose.pinned)] = True
        return np.where(stated[segments.owner], layers[segments.owner], self.layers)

    def depths(self, layers: Indices) -> Indices:
        """[..., segment]; more is nearer."""
        return layers * len(self.ranks) + self.ranks


def moved_beside(order: Order, moved: Flags, rivals: Flags, in_front: bool) -> Order:
    """With the `moved` segments, in their own order, right in front of all `rivals` or right behind them."""
    depths = order.depths(order.layers)
    rival = np.flatnonzero(rivals)[depths[rivals].argmax() if in_front else depths[rivals].argmin()]
    places = np.where(moved, order.ranks[rival] + (0.5 if in_front else -0.5), order.ranks)
    return Order(np.where(moved, order.layers[rival], order.layers), np.lexsort((depths, places)).argsort())
