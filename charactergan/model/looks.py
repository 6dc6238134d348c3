"""Which texture each part wears in a pose, and which parts lie in front."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from charactergan.core.plane import Floats
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.model.parts import Indices, Parts

OTHER_FACING = 100  # added to a distance, so that any drawing that faces the right way is nearer


@dataclass(frozen=True, eq=False)
class Looks:
    """A part has a tile for each way that it was drawn: by state, by facing, and flipped or not.

    The tiles start with each part's commonest.
    """

    switch: Indices  # [part], the keypoint whose state the part follows
    tile_part: Indices  # [tile]
    tile_state: Indices  # [tile], an index into the switch's states
    tile_turned: NDArray[np.bool_]  # [tile]
    drawn_tiles: Indices  # [drawing, part]
    order: Indices  # [part], within a layer; more is nearer

    def choose(self, states: Indices, turned: bool, distances: Floats) -> Indices:
        """[part]: the tiles of the nearest drawings in the keypoints' `states`. Looks are never blended."""
        tiles = self.drawn_tiles.T
        ranking = distances + OTHER_FACING * (self.tile_turned[tiles] != turned)
        ranking[self.tile_state[tiles] != states[self.switch, None]] = np.inf
        return tiles[np.arange(len(tiles)), ranking.argmin(1)]

    def depths(self, layers: Indices) -> Indices:
        """[..., part], from the parts' layers."""
        return layers * len(self.order) + self.order


def state_numbers(skeleton: Skeleton, pose: Pose) -> Indices:
    return np.array([*map(tuple.index, skeleton.states, pose.states)])


def find_looks(
    skeleton: Skeleton,
    parts: Parts,
    poses: Sequence[Pose],
    turned: NDArray[np.bool_],
    flipped: NDArray[np.bool_],
    order: Indices,
) -> Looks:
    """`turned` is per drawing, `flipped` per drawing and part."""
    switch = parts.owner.copy()
    for part, members in enumerate(parts.members):
        if len(skeleton.states[switch[part]]) == 1 and not parts.is_tip[part] and members.sum() == 2:
            switch[part] = max(np.flatnonzero(members), key=lambda keypoint: len(skeleton.states[keypoint]))
    drawn = [
        [
            (part, state, turned[d], flipped[d, part])
            for part, state in enumerate(state_numbers(skeleton, pose)[switch])
        ]
        for d, pose in enumerate(poses)
    ]
    commonest: list[tuple[int, ...]] = [
        Counter(looks).most_common(1)[0][0] for looks in zip(*drawn, strict=True)
    ]
    tiles = {
        look: tile
        for tile, look in enumerate(dict.fromkeys([*commonest, *(look for row in drawn for look in row)]))
    }
    tile_part, tile_state, tile_turned, _ = np.array(list(tiles)).T
    drawn_tiles = np.array([[tiles[look] for look in row] for row in drawn])
    return Looks(switch, tile_part, tile_state, tile_turned > 0, drawn_tiles, order)


def nearest_layers(known: Sequence[int], layers: Indices) -> Indices:
    """Indices into the sorted layers that a model knows; a pose may name others."""
    return np.searchsorted(known, layers).clip(max=len(known) - 1)
