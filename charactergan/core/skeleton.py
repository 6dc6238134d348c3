"""What all drawings of a character share: its keypoints, bones, layers and states."""

from dataclasses import dataclass, field

import numpy as np

from charactergan.core.names import folded
from charactergan.core.switches import Switch
from charactergan.errors import CharacterGANError

DOTS_PER_BONE = 12


@dataclass(frozen=True)
class Skeleton:
    keypoints: tuple[str, ...]
    bones: tuple[tuple[int, int], ...]  # indices into `keypoints`, each bone once
    layers: tuple[int, ...]  # per keypoint; 0 is farthest back
    states: tuple[tuple[str, ...], ...]  # per keypoint, the drawn states, default first; "" is the bare label
    # Only a model's skeleton has these. They take no training, so they make no two skeletons differ.
    switches: tuple[Switch, ...] = field(default=(), compare=False)

    def index_of(self, name: str) -> int:
        """Of the keypoint that a user means by that name."""
        for index, keypoint in enumerate(self.keypoints):
            if folded(keypoint) == folded(name):
                return index
        raise CharacterGANError(f'The skeleton has no keypoint "{name}". It has {", ".join(self.keypoints)}.')

    def neighbours(self, keypoint: int) -> list[int]:
        return [a + b - keypoint for a, b in self.bones if keypoint in (a, b)]

    def is_end(self, keypoint: int) -> bool:
        """Whether it has one bone, like a hand, a foot or a head."""
        return len(self.neighbours(keypoint)) == 1

    def hops_from(self, keypoint: int) -> dict[int, int]:
        """The number of bones to each keypoint that can be reached, nearest first."""
        hops = {keypoint: 0}
        queue = [keypoint]
        for current in queue:
            for neighbour in self.neighbours(current):
                if neighbour not in hops:
                    hops[neighbour] = hops[current] + 1
                    queue.append(neighbour)
        return hops

    def parents(self) -> dict[int, int | None]:
        """The skeleton as trees, parents before children. Each root is the most central of its piece."""
        reach = [self.hops_from(keypoint) for keypoint in range(len(self.keypoints))]
        by_centrality = sorted(range(len(reach)), key=lambda k: (-len(reach[k]), sum(reach[k].values())))
        parents: dict[int, int | None] = {}
        for root in by_centrality:
            if root not in parents:
                hops = reach[root]
                for keypoint in hops:
                    nearer = (n for n in self.neighbours(keypoint) if hops[n] < hops[keypoint])
                    parents[keypoint] = next(nearer, None)
        return parents


def bone_dots(skeleton: Skeleton) -> np.ndarray:
    """[dot, keypoint], as sums of keypoints: those themselves, then points along each bone."""
    each, along = np.eye(len(skeleton.keypoints)), (np.arange(DOTS_PER_BONE)[:, None] + 0.5) / DOTS_PER_BONE
    return np.vstack([each, *(each[a] * (1 - along) + each[b] * along for a, b in skeleton.bones)])
