"""Which texture each part wears in a pose, and which parts lie in front."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from charactergan.character.pose import Pose
from charactergan.character.skeleton import Skeleton
from charactergan.model.parts import Indices, Parts


@dataclass(frozen=True, eq=False)
class Looks:
    """Tiles start with one per part, in its default state; the other states follow."""

    switch: Indices  # [part], the keypoint whose state chooses the part's tile
    tile_part: Indices  # [tile]
    tile_state: Indices  # [tile], an index into the switch's states
    order: Indices  # [part], within a layer; more is nearer

    def tiles(self, skeleton: Skeleton, poses: Sequence[Pose]) -> Indices:
        """[pose, part]"""
        states = np.array([[*map(tuple.index, skeleton.states, pose.states)] for pose in poses])
        table = np.zeros((len(self.switch), self.tile_state.max() + 1), np.int64)
        table[self.tile_part, self.tile_state] = np.arange(len(self.tile_part))
        return table[np.arange(len(self.switch)), states[:, self.switch]]

    def depths(self, layers: Indices) -> Indices:
        """[..., part], from the parts' layers."""
        return layers * len(self.order) + self.order


def find_looks(skeleton: Skeleton, parts: Parts, order: Indices) -> Looks:
    switch = parts.owner.copy()
    for part, members in enumerate(parts.members):
        if len(skeleton.states[switch[part]]) == 1 and not parts.is_tip[part] and members.sum() == 2:
            switch[part] = max(np.flatnonzero(members), key=lambda keypoint: len(skeleton.states[keypoint]))
    tiles = sorted(
        (state, part) for part in range(len(parts)) for state in range(len(skeleton.states[switch[part]]))
    )
    states, tile_parts = np.array(tiles).T
    return Looks(switch, tile_parts, states, order)


def nearest_layers(known: Sequence[int], layers: Indices) -> Indices:
    """Indices into the sorted layers that a model knows; a pose may name others."""
    return np.searchsorted(known, layers).clip(max=len(known) - 1)
