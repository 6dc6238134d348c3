"""Working out a figure from a skeleton and its drawings."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from charactergan.core import words
from charactergan.core.plane import Complex, as_complex, unit
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.core.words import named, says
from charactergan.errors import CharacterGANError
from charactergan.motion.capture import Facing
from charactergan.motion.presets.facing import facing_of
from charactergan.motion.presets.figure import Arm, Figure, Kind
from charactergan.motion.presets.limbs import Chain, find_limbs
from charactergan.motion.presets.stance import standing_legs

NEAR_THE_GROUND = 0.2  # of the height


def figure_of(skeleton: Skeleton, rest: Pose, drawn: Iterable[Pose], facing: Facing | None = None) -> Figure:
    """`rest` and `drawn` are the model's."""
    drawings = [rest, *(pose for pose in drawn if pose.mirrored == rest.mirrored and not pose.hidden.any())]
    seen = as_complex(np.array([pose.points for pose in drawings])).conj()  # [drawing, keypoint]
    sides = find_limbs(skeleton, seen[0])
    legs = _legs_among(skeleton, list(sides), seen)
    arms = [chain for chain in sides if chain not in legs]
    kind = _kind(skeleton, legs, arms)
    best = int(np.argmax([_standing_score(points, legs, arms, kind) for points in seen]))
    way = facing or facing_of(skeleton, seen, best, sides, legs, kind)
    if kind == "quadruped" and way == "front":
        raise CharacterGANError("A quadruped has moves only from the side. Say that it faces right or left.")
    kind = "biped_front" if (kind, way) == ("biped_side", "front") else kind
    drawing = replace(rest, points=drawings[best].points)
    figure = Figure(kind, skeleton, drawing, -1 if way == "left" else 1, skeleton.parents())
    if kind == "soft_body":
        tails = (keypoint for keypoint in figure.parents if named(skeleton, [keypoint], words.TRAILING))
        return replace(figure, trailing=tuple(tails))

    def near_first(chains: Sequence[Chain]) -> list[Chain]:
        if way == "front":  # the first is on the picture's left
            return sorted(chains, key=lambda chain: figure.points[chain[1]].real)
        nearest = "left" if way == "left" else "right"
        return sorted(chains, key=lambda chain: (-skeleton.layers[chain[-1]], sides[chain] != nearest))

    return _with_limbs(figure, near_first(legs), near_first(arms), way == "front")


def _with_limbs(figure: Figure, legs: list[Chain], arms: list[Chain], from_front: bool) -> Figure:
    skeleton, points, kind, limbs = figure.skeleton, figure.points, figure.kind, [*legs, *arms]
    fore = [leg for leg in legs if kind == "quadruped" and points[leg[0]].real > _centre(points, legs).real]
    hind = [leg for leg in legs if leg not in fore]
    hops = skeleton.hops_from(_fork(skeleton, hind or arms, limbs))
    parents = {k: min(skeleton.neighbours(k), key=hops.__getitem__) if hops[k] else None for k in hops}

    signs = dict.fromkeys(legs, 1) | dict.fromkeys(arms, -1 if kind == "bird" else 1)
    for group in filter(None, (legs, arms)) if from_front else ():
        middle = points[[chain[1] for chain in group]].real.mean()
        signs |= {chain: 1 if points[chain[1]].real >= middle else -1 for chain in group}
    own_legs = [
        leg
        for name, group in (("foot", hind), ("forefoot", fore))
        for leg in standing_legs(skeleton, points, group, name, signs, kind, from_front)
    ]
    own_arms = sorted(  # the hand that holds something is the one that strikes
        (_arm(skeleton, parents, chain, signs[chain], kind) for chain in arms),
        key=lambda arm: arm.held is None or named(skeleton, [arm.held], "shield"),
    )
    neck = _neck(skeleton, points, parents, limbs, _fork(skeleton, fore or arms or hind, limbs))
    return replace(
        figure,
        parents=parents,
        legs=tuple(own_legs),
        arms=tuple(replace(arm, channel=("near_arm", "far_arm")[i % 2]) for i, arm in enumerate(own_arms)),
        neck=neck,
        trailing=_trailing(skeleton, parents, limbs, neck),
    )


def _centre(points: Complex, limbs: Sequence[Chain]) -> complex:
    return complex(points[[limb[0] for limb in limbs]].mean())


def _fork(skeleton: Skeleton, some: Sequence[Chain], limbs: Sequence[Chain]) -> int:
    """The keypoint from which some of the limbs hang."""
    reaches = [skeleton.hops_from(limb[0]) for limb in some]
    own = {keypoint for limb in limbs for keypoint in limb[1:]}
    return min(
        reaches[0].keys() - own, key=lambda k: (max(r[k] for r in reaches), -len(skeleton.neighbours(k)), k)
    )


def _legs_among(skeleton: Skeleton, limbs: Sequence[Chain], seen: Complex) -> list[Chain]:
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


def _kind(skeleton: Skeleton, legs: Sequence[Chain], arms: Sequence[Chain]) -> Kind:
    if len(legs) > 3:
        return "quadruped"
    has_hands = any(named(skeleton, arm, "hand") for arm in arms)
    has_wings = any(named(skeleton, arm, words.WING) for arm in arms)
    if arms and not has_hands and (has_wings or named(skeleton, range(len(skeleton.keypoints)), "beak")):
        return "bird"
    return "biped_side" if legs else "soft_body"


def _standing_score(points: Complex, legs: Sequence[Chain], arms: Sequence[Chain], kind: Kind) -> float:
    """Straight legs under a straight back, and then hanging arms. A soft body is as it usually is."""
    if kind == "soft_body" or not legs:
        return 0

    def hanging(limb: Chain) -> float:
        bones = np.diff(points[list(limb[:3])])
        return float(-bones.sum().imag / max(np.abs(bones).sum(), 1))

    score = 3 * np.mean(list(map(hanging, legs)))
    if arms and kind == "biped_side":
        score += (
            0.3 * np.mean(list(map(hanging, arms)))
            + 3 * unit(_centre(points, arms) - _centre(points, legs)).imag
        )
    return float(score)


def _arm(skeleton: Skeleton, parents: dict[int, int | None], chain: Chain, sign: int, kind: Kind) -> Arm:
    if kind == "bird":
        return Arm("", chain, sign, None)
    hand = chain[:3][-1]
    beyond = (
        k
        for k, parent in parents.items()
        if parent == hand and not says(skeleton.keypoints[k], f"{words.ARM} thumb {words.TRAILING}")
    )
    return Arm("", chain[:3], sign, next(beyond, None))


def _ancestry(parents: dict[int, int | None], keypoint: int | None) -> list[int]:
    return [] if keypoint is None else [*_ancestry(parents, parents[keypoint]), keypoint]


def _neck(
    skeleton: Skeleton, points: Complex, parents: dict[int, int | None], limbs: Sequence[Chain], chest: int
) -> Chain:
    """With no keypoint called head, it is the second one of the highest branch."""
    hands = {limb[1] for limb in limbs}
    trunk = {k for limb in limbs for k in _ancestry(parents, limb[0])}
    free = [k for k in parents if k not in trunk and not hands & set(_ancestry(parents, k))]
    head = next((k for k in free if says(skeleton.keypoints[k], words.HEAD)), None)
    others = [
        k
        for k in free
        if not named(skeleton, set(_ancestry(parents, k)) - trunk, f"{words.TRAILING} {words.CARRIED}")
    ]
    others = [k for k in others if chest in _ancestry(parents, k)] or others
    if head is None and not others:
        return ()
    top = max(others, key=lambda k: points[k].imag) if head is None else head
    return tuple(k for k in _ancestry(parents, top) if k not in trunk)[: 2 if head is None else None]


def _trailing(
    skeleton: Skeleton, parents: dict[int, int | None], limbs: Sequence[Chain], neck: Chain
) -> Chain:
    """What is called a tail or the like, and whatever else hangs from the trunk with no known name."""
    trunk = {k for limb in limbs for k in _ancestry(parents, limb[0])}
    body = trunk | {k for limb in limbs for k in limb} | set(neck)
    found: list[int] = []
    for keypoint, parent in parents.items():
        name = skeleton.keypoints[keypoint]
        unknown = parent in trunk and not says(
            name, f"{words.FACE} {words.CARRIED} {words.SOCKET} chest neck"
        )
        if keypoint not in body and (parent in found or unknown or says(name, words.TRAILING)):
            found.append(keypoint)
    return tuple(found)
