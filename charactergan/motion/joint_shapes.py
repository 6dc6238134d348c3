"""The limbs of a skeleton whose joints' names say nothing, found from its shape."""

from itertools import combinations

import numpy as np

from charactergan.core.joint_names import LIMBS, Landmarks, Side, side_and_word
from charactergan.core.plane import Floats
from charactergan.motion.capture import Motion

Chain = tuple[int, ...]  # joints, from the trunk outwards

SAMPLES = 40  # frames
UNEVEN = 0.15  # of a limb's length: the most that its bones differ from those of its mirror image
STRAIGHT = 0.999  # a chord's share of the way along the bones, where these only twist
TWIST = 0.85  # the odds for each twist joint that a reading needs
LONGEST_LIMB = 16  # joints
MOST_BRANCHES = 16  # of one joint, the longest


def landmarks_by_shape(motion: Motion) -> Landmarks:
    """Arms and legs are the two longest pairs of like branches; the legs are nearer the root."""
    positions = motion.positions[:: len(motion.positions) // SAMPLES + 1]
    children = children_of(motion)
    order = list(children[None])
    for joint in order:
        order += children[joint]
    above = [joint if parent is None else parent for joint, parent in enumerate(motion.parents)]
    lengths = np.median(np.linalg.norm(positions - positions[:, above], axis=-1), axis=0)
    chains: dict[int, Chain] = {}
    reach = np.zeros(len(above))
    for joint in reversed(order):
        children[joint].sort(key=lambda child: -reach[child] - lengths[child])
        longest = children[joint][:1]
        chains[joint] = (joint, *(chains[longest[0]] if longest else ()))
        reach[joint] = (reach + lengths)[longest].sum()

    pairs = []
    for joint in order:
        for a, b in combinations((chains[child] for child in children[joint][:MOST_BRANCHES]), 2):
            alike = 3 <= len(a) == len(b) <= LONGEST_LIMB
            if alike and (odd := np.abs(lengths[list(a)] - lengths[list(b)]).sum()) < UNEVEN * reach[a[0]]:
                pairs.append((reach[a[0]] - odd, joint, a, b))
    chosen: list[tuple[int, Chain, Chain]] = []
    for _, joint, a, b in sorted(pairs, reverse=True):
        if not any({*a, *b, joint} & {*c, *d} for _, c, d in chosen):
            chosen.append((joint, a, b))
    if len(chosen) < 2:
        return {}
    (pelvis, *legs), (chest, *arms) = sorted(chosen[:2], key=lambda pair: _depth(motion, pair[0]))

    # [limb pair, side, joint]: both sides bend at the same places along their chains.
    limbs = [[[chain[i] for i in _hinges(positions, pair)] for chain in pair] for pair in (arms, legs)]
    up = positions[:, [limb[0] for limb in limbs[0]]] - positions[:, [limb[0] for limb in limbs[1]]]
    found: Landmarks = {("", "pelvis"): pelvis, ("", "chest"): chest}
    sides: tuple[Side, Side] = ("left", "right")
    first_left = _first_is_left(motion, positions, limbs, up.mean(axis=1))
    for roles, pair, is_left in zip(LIMBS, limbs, first_left, strict=True):
        for side, limb in zip(sides if is_left else sides[::-1], pair, strict=True):
            found |= {(side, role): joint for role, joint in zip(roles, limb, strict=False)}

    heights = np.einsum("fja,fa->j", positions, up.mean(axis=1))
    trunk = {arms[0][0], arms[1][0], legs[0][0], legs[1][0]}
    if necks := [chains[child] for child in children[chest] if child not in trunk]:
        neck = max(necks, key=lambda chain: heights[list(chain)].max())
        found["", "neck"] = neck[0] if len(neck) > 1 else chest
        found["", "head"] = max(neck, key=heights.__getitem__)
    return found


def children_of(motion: Motion) -> dict[int | None, list[int]]:
    children: dict[int | None, list[int]] = {joint: [] for joint in (None, *range(len(motion.joints)))}
    for joint, parent in enumerate(motion.parents):
        children[parent].append(joint)
    return children


def _depth(motion: Motion, joint: int | None) -> int:
    depth = 0
    while joint is not None:
        joint, depth = motion.parents[joint], depth + 1
    return depth


def _hinges(positions: Floats, pair: list[Chain]) -> list[int]:
    """Where along a limb its two long bones begin and end, and the joint after them if there is one."""
    points = positions[:, np.array(pair)]  # [frame, side, place, 3]
    way = np.linalg.norm(np.diff(points, axis=2, prepend=points[:, :, :1]), axis=-1).cumsum(axis=2)
    chords = np.linalg.norm(points[:, :, :, None] - points[:, :, None], axis=-1)
    straight = (chords >= STRAIGHT * np.abs(way[..., None] - way[:, :, None])).all(axis=(0, 1))
    spans = np.median(chords, axis=(0, 1))
    # A collar bone may be as long as a forearm, but it begins on the spine.
    apart = np.median(np.linalg.norm(points[:, 0] - points[:, 1], axis=-1), axis=0)
    off_spine = np.minimum(0.5 + 4 * apart / np.median(way[..., -1]), 1)

    def score(places: tuple[int, ...]) -> float:
        start, middle, end = places
        # Joints that never bend are twist joints, unless the whole limb is held straight.
        is_hinge = straight[start, middle] and straight[middle, end] and not straight[start, end]
        shorter = min(spans[start, middle], spans[middle, end])
        return shorter * off_spine[start] * (is_hinge * TWIST ** (end - start - 2) if end - start > 2 else 1)

    best = max(combinations(range(len(spans)), 3), key=score)
    beyond = [i for i in range(best[2] + 1, len(spans)) if spans[best[2], i] > 0.1 * spans[best[1], best[2]]]
    return [*best, *beyond[:1]]


def _first_is_left(motion: Motion, positions: Floats, limbs: list[list[list[int]]], up: Floats) -> list[bool]:
    """For arms and legs, whether the pair's first is the left. Toes and knees point forwards, elbows back."""
    arms, legs = (positions[:, np.array(pair)] for pair in limbs)  # [frame, side, place, 3]
    across_arms, across_legs = (pair[:, 0, :2].mean(1) - pair[:, 1, :2].mean(1) for pair in (arms, legs))
    same = np.sum(across_arms * across_legs) >= 0
    across = across_legs + across_arms * (1 if same else -1)
    knees, elbows = (pair[:, :, 1] - (pair[:, :, 0] + pair[:, :, 2]) / 2 for pair in (legs, arms))
    forwards = (knees - elbows + legs[:, :, -1] - legs[:, :, 2]).mean(axis=1)
    ahead = np.cross(across, up)
    evidence = np.sum(ahead * forwards) / (np.linalg.norm(ahead, axis=1) @ np.linalg.norm(up, axis=1) + 1e-30)
    # Standing stiffly without feet, it is taken to face as rigs usually do, with its left towards +X.
    is_left = bool((evidence if abs(evidence) > 1e-3 else across[:, 0].sum()) > 0)
    by_shape = (is_left if same else not is_left, is_left)
    named = [[side_and_word(motion.joints[limb[1]])[0] for limb in pair] for pair in limbs]
    return [
        sides[0] == "left" if set(sides) == {"left", "right"} else guess
        for sides, guess in zip(named, by_shape, strict=True)
    ]
