"""Dividing a skeleton as an artist would cut the character: trunk, head, whole limbs, what they hold."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from charactergan.character.label_warnings import left_right_pairs
from charactergan.core.names import folded
from charactergan.core.plane import Complex, Floats
from charactergan.core.skeleton import Skeleton

Kind = Literal["trunk", "head", "limb", "rider"]
TRUNK = 0
ROOT_REACH = (
    1.6  # a tail or a cape starts at its first keypoint if that is within so many radii of the trunk's
)
LONG_NECK = 0.3  # in character sizes, from the shoulders
BULKY = 0.17  # in character sizes: a lone limb with an end of this radius is a head, whatever its name


@dataclass(frozen=True)
class Part:
    name: str
    kind: Kind  # a rider, such as a hat, has no keypoint of its own and moves with its parent
    keypoints: tuple[int, ...]  # of a head or a limb, in a chain from its root
    parent: int = TRUNK  # the part that it hangs on
    twin: int | None = None  # the same limb on the other side
    features: tuple[int, ...] = ()  # keypoints that lie on it, as eyes do on a head
    is_near: bool = False  # by the skeleton, it lies in front of the trunk
    is_behind: bool = False  # a rider that hangs behind everything, as a cape does


def is_called(skeleton: Skeleton, keypoint: int, words: str) -> bool:
    return bool(re.search(rf"({words})(?![a-z])", folded(skeleton.keypoints[keypoint])))


def find_parts(skeleton: Skeleton, points: Complex, radii: Floats) -> list[Part]:
    """The trunk first, and each part after its parent. A skeleton with no limb is one soft trunk.

    `points` and `radii` [keypoint], the distance to the outline, are in character sizes.
    """
    root = _root(skeleton)
    hops = skeleton.hops_from(root)
    parents = {k: next(n for n in skeleton.neighbours(k) if hops[n] < hops[k]) for k in hops if k != root}
    children = {k: [child for child, parent in parents.items() if parent == k] for k in hops}
    if not any(children[child] for child in children[root]):
        return [Part("Body", "trunk", tuple(hops))]
    twins = {a: b for pair in left_right_pairs(skeleton) for a, b in (pair, pair[::-1])}

    trunk = [root]
    for k in parents:
        if sum(bool(children[child]) for child in children[k]) > 1 and not _is_extremity(skeleton, k):
            while k not in trunk:
                trunk, k = [*trunk, k], parents[k]
    parts = [Part("Trunk", "trunk", ())]
    pending = [(TRUNK, hub, child) for hub in trunk for child in children[hub] if child not in trunk]
    for parent, hub, first in pending:
        chain = [hub, first]
        # What one hand holds has no twin on the other side, and hair starts at its base.
        while (
            len(onward := children[chain[-1]]) == 1
            and (onward[0] in twins) == (chain[-1] in twins)
            and not is_called(skeleton, onward[0], "base")
        ):
            chain.append(onward[0])
        below = children[chain[-1]]
        is_close = abs(points[first] - points[hub]) < ROOT_REACH * radii[hub]
        # A long neck bends with the head, as a limb does.
        others = [points[k] for k in skeleton.neighbours(hub) if k != first]
        is_long_neck = (
            len(chain) > 2
            and is_called(skeleton, first, "neck")
            and min(abs(points[first] - k) for k in (points[hub], *others)) > LONG_NECK
        )
        if (
            parent == TRUNK
            and not is_long_neck
            and _is_root(skeleton, chain, below, first in twins, is_close)
        ):
            trunk, chain = [*trunk, first], chain[1:]
        if len(chain) == 1:
            pending += [(TRUNK, first, child) for child in below]
            continue
        end = chain[-1]
        is_head = any(is_called(skeleton, k, "head") for k in chain[1:]) or (
            parent == TRUNK and end not in twins and radii[end] > BULKY and _has_no_head(skeleton)
        )
        features = [
            k for k in below if not children[k] and is_head and abs(points[k] - points[end]) < radii[end]
        ]
        pending += [(len(parts), end, child) for child in below if child not in features]
        name = _name(skeleton, chain, first in twins)
        parts.append(
            Part(
                name,
                "head" if is_head else "limb",
                tuple(chain),
                parent,
                None,
                tuple(features),
                skeleton.layers[end] > skeleton.layers[root],
            )
        )
    parts[TRUNK] = replace(parts[TRUNK], keypoints=tuple(sorted(trunk, key=hops.__getitem__)))
    by_chain = {part.keypoints[1:]: index for index, part in enumerate(parts) if index != TRUNK}
    return [
        replace(part, twin=by_chain.get(tuple(twins.get(k, -1) for k in part.keypoints[1:])))
        if index
        else part
        for index, part in enumerate(parts)
    ]


def part_of(parts: list[Part], keypoint: int) -> int:
    """The part that a keypoint stands for. A shoulder or a hip stands for its limb."""
    for index, part in enumerate(parts):
        own = part.keypoints[1:] if part.kind != "trunk" else ()
        if keypoint in own + part.features:
            return index
    rooted = [
        index for index, part in enumerate(parts) if part.kind == "limb" and part.keypoints[0] == keypoint
    ]
    is_hub = keypoint == parts[TRUNK].keypoints[0] or len(rooted) > 1
    return rooted[0] if rooted and not is_hub and parts[rooted[0]].twin is not None else TRUNK


def _root(skeleton: Skeleton) -> int:
    """Where most limbs meet. A mere chain, such as a snake, is a limb from its first keypoint on."""

    def limbs(keypoint: int) -> tuple[int, int]:
        neighbours = skeleton.neighbours(keypoint)
        return sum(not skeleton.is_end(n) for n in neighbours), len(neighbours)

    hubs = [k for k in skeleton.parents() if len(skeleton.neighbours(k)) > 2]
    return max([k for k in hubs if not _is_extremity(skeleton, k)] or hubs or skeleton.parents(), key=limbs)


def _is_extremity(skeleton: Skeleton, keypoint: int) -> bool:
    return is_called(skeleton, keypoint, "head|hand|wrist|foot|ankle")


def _has_no_head(skeleton: Skeleton) -> bool:
    return not any(is_called(skeleton, k, "head") for k in range(len(skeleton.keypoints)))


def _is_root(skeleton: Skeleton, chain: list[int], below: list[int], paired: bool, is_close: bool) -> bool:
    """Whether the chain's first keypoint after the hub lies on the trunk, as a shoulder or a neck does."""
    if len(chain) == 2:
        return bool(below) and not _is_extremity(skeleton, chain[1])
    if is_called(skeleton, chain[1], "knee|elbow|head"):
        return False
    if is_called(skeleton, chain[1], "shoulder|hip|neck|base|root"):
        return True
    return len(chain) > 3 if paired else is_close or any(is_called(skeleton, k, "head") for k in chain)


def _name(skeleton: Skeleton, chain: list[int], paired: bool) -> str:
    names = [skeleton.keypoints[k] for k in chain[1:]]
    for joint, limb in (("elbow", "Arm"), ("knee", "Leg")):
        for name in names:
            if paired and joint in name.lower():
                return re.sub(joint, limb, name, flags=re.IGNORECASE)
    return names[1] if len(names) > 1 and is_called(skeleton, chain[1], "base") else names[0]


def default_ranks(parts: list[Part], points: Complex) -> Floats:
    """[part], within a layer: arms cover the head, the head the trunk, and the trunk legs and tails."""
    middle = points[list(parts[TRUNK].keypoints)].imag.mean()
    ranks = np.zeros(len(parts))
    for index, part in enumerate(parts[1:], 1):
        if part.kind == "rider" or part.parent != TRUNK:
            ranks[index] = ranks[part.parent] + (0.1 if part.kind == "rider" else -0.1)
        elif part.twin is None:
            ranks[index] = 1 if part.kind == "head" else -2
        else:
            ranks[index] = 2 if points[part.keypoints[0]].imag < middle else -1
    return ranks
