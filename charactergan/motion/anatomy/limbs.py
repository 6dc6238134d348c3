"""A skeleton's limbs: by the sides in their names, or else as pairs of like branches. Points have y up."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Literal

import numpy as np

from charactergan.core import words
from charactergan.core.joint_names import Side, role_of, side_and_word
from charactergan.core.plane import Complex, Floats, unit
from charactergan.core.skeleton import Skeleton
from charactergan.core.tree import children
from charactergan.core.words import named, says

Chain = tuple[int, ...]  # keypoints from the trunk outwards
Kind = Literal["biped_side", "biped_front", "quadruped", "bird", "soft_body"]

NEAR_THE_GROUND = 0.2  # of the height
UNEVEN = 0.4  # of a limb's length: the most that its bones differ from those of its partner
CLEAR_BEND = 0.15  # a sine
NO_LIMB = f"{words.HEAD} {words.FACE} {words.TRAILING} {words.CARRIED}"


def find_limbs(skeleton: Skeleton, points: Complex) -> dict[Chain, Side]:
    """A limb with no keypoint for its shoulder or hip begins at the trunk's keypoint."""
    sided = dict(_by_name(skeleton))
    found = sided if len(sided) > 1 else dict(_by_shape(skeleton, points)) or sided
    starts = {chain[0] for chain in found}

    def is_limb(chain: Chain) -> bool:
        """It has some length, and nothing beyond its first joint leads to another limb."""
        cut = replace(skeleton, bones=tuple(bone for bone in skeleton.bones if set(bone) != set(chain[:2])))
        return bool(np.diff(points[list(chain)]).all()) and starts.isdisjoint(cut.hops_from(chain[1]))

    return {chain: side for chain, side in found.items() if len(chain) > 1 and is_limb(chain)}


def legs_among(skeleton: Skeleton, limbs: Sequence[Chain], seen: Complex) -> list[Chain]:
    """Those that are called so, and those that reach the ground unless they hang from above the others."""
    heights = np.median(seen.imag - seen.imag.min(axis=1, keepdims=True), axis=0)
    low = [limb for limb in limbs if heights[limb[-1]] <= NEAR_THE_GROUND * np.ptp(seen[0].imag)]
    called = [limb for limb in limbs if named(skeleton, limb[1:], words.LEG)]
    lowest = min(called or low or limbs, key=lambda limb: heights[limb[0]], default=None)
    if lowest is None:
        return []

    def is_leg(limb: Chain) -> bool:
        apart = seen[0, limb[0]] - seen[0, lowest[0]]
        if named(skeleton, limb, words.WING):
            return False
        if abs(apart.imag) > max(abs(apart.real), 0.1 * np.ptp(seen[0].imag)):  # paws of an upright animal
            return (
                limb in called
                and skeleton.hops_from(lowest[0])[limb[0]] <= 2
                and not named(skeleton, limb, "shoulder")
            )
        return limb in called or limb in low

    return list(filter(is_leg, limbs))


def kind_of(skeleton: Skeleton, legs: Sequence[Chain], arms: Sequence[Chain]) -> Kind:
    if len(legs) > 3:
        return "quadruped"
    has_hands = any(named(skeleton, arm, "hand") for arm in arms)
    has_wings = any(named(skeleton, arm, words.WING) for arm in arms)
    if arms and not has_hands and (has_wings or named(skeleton, range(len(skeleton.keypoints)), "beak")):
        return "bird"
    return "biped_side" if legs else "soft_body"


def centre_of(points: Complex, limbs: Sequence[Chain]) -> complex:
    return complex(points[[limb[0] for limb in limbs]].mean())


def _by_name(skeleton: Skeleton) -> Iterator[tuple[Chain, Side]]:
    names, parents = skeleton.keypoints, skeleton.parents()
    sides = ["" if says(name, NO_LIMB) else side_and_word(name)[0] for name in names]

    def continues(keypoint: int, parent: int | None) -> bool:
        """Some skeletons draw the trunk as a box, with a bone from each shoulder to its hip."""
        if parent is None or sides[parent] != sides[keypoint]:
            return False
        return {role_of(names[keypoint]), role_of(names[parent])} != {"shoulder", "hip"}

    def longest(keypoint: int) -> Chain:
        onward = (child for child in children(parents, keypoint) if continues(child, keypoint))
        return (
            keypoint,
            *max(map(longest, onward), key=lambda c: (len(c), says(names[c[-1]], words.TOE)), default=()),
        )

    for keypoint, parent in parents.items():
        if (side := sides[keypoint]) and not continues(keypoint, parent):
            chain = longest(keypoint)
            if len(chain) > 3 and role_of(names[chain[1]]) in ("shoulder", "hip"):  # after a collar bone
                chain = chain[1:]
            elif parent is not None and _lacks_socket(skeleton, chain):
                chain = (parent, *chain)
            if len(chain) > 1 and not (
                parent is not None and len(chain) < 3 and says(names[parent], words.HEAD)
            ):
                yield chain, side


def _lacks_socket(skeleton: Skeleton, chain: Chain) -> bool:
    first = skeleton.keypoints[chain[0]]
    if says(first, words.SOCKET):
        return False
    return len(chain) < 3 or says(first, words.LOWER_LIMB)


def _by_shape(skeleton: Skeleton, points: Complex) -> Iterator[tuple[Chain, Side]]:
    names = skeleton.keypoints

    def may_be_limb(branch: Chain) -> bool:
        if any(says(names[k], f"{words.LEG} {words.ARM} {words.WING}") for k in branch[1:]):
            return True
        return len(branch) > 2 and not any(says(names[k], NO_LIMB) for k in branch[1:])

    def unevenness(pair: tuple[Chain, Chain]) -> float:
        """One of the two may end in a weapon."""
        count, extra = min(map(len, pair)), abs(len(pair[0]) - len(pair[1]))
        a, b = (np.abs(np.diff(points[list(branch[:count])])) for branch in pair)
        return float(np.abs(a - b).sum() / max(a.sum(), b.sum(), 1) + 0.5 * UNEVEN * extra)

    branches = list(filter(may_be_limb, _branches(skeleton)))
    pairs = [pair for pair in combinations(branches, 2) if pair[0][0] == pair[1][0]]
    taken: set[Chain] = set()
    for pair in sorted(pairs, key=unevenness):
        if unevenness(pair) < UNEVEN and not taken & set(pair):
            taken |= set(pair)
            count = min(map(len, pair))
            right, left = sorted(pair, key=lambda b: (-skeleton.layers[b[-1]], points[b[1]].real))
            sides: tuple[Side, Side] = ("right", "left")
            for branch, side in zip((right, left), sides, strict=True):
                yield branch[0 if _lacks_socket(skeleton, branch[1:count]) else 1 : count], side


def _branches(skeleton: Skeleton) -> Iterator[Chain]:
    """From a fork to an end."""
    for end in filter(skeleton.is_end, range(len(skeleton.keypoints))):
        branch = [end, *skeleton.neighbours(end)]
        while len(onwards := skeleton.neighbours(branch[-1])) == 2:
            branch.append(sum(onwards) - branch[-2])
        yield tuple(reversed(branch))


def bend(joints: Complex) -> Floats:
    """The sine by which the middle one of three joints, from the top down, juts out to the right."""
    return (unit(joints[1] - joints[0]) / unit(joints[2] - joints[1])).imag


def has_toe(skeleton: Skeleton, leg: Chain) -> bool:
    return len(leg) > 3 or (len(leg) == 3 and says(skeleton.keypoints[leg[-1]], words.TOE))
