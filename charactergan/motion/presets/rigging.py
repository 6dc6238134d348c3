"""From a body to the figure that performs the moves: its legs, arms, neck and what trails."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from charactergan.core import words
from charactergan.core.plane import Complex
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.core.tree import ancestry, children
from charactergan.core.words import named, says
from charactergan.errors import CharacterGANError
from charactergan.motion.anatomy.body import body_of
from charactergan.motion.anatomy.limbs import Chain, Kind, centre_of
from charactergan.motion.capture import Facing
from charactergan.motion.presets.figure import Arm, Figure
from charactergan.motion.presets.stance import standing_legs


def figure_of(skeleton: Skeleton, rest: Pose, drawn: Iterable[Pose], facing: Facing | None = None) -> Figure:
    """`rest` and `drawn` are the model's."""
    body = body_of(skeleton, rest, drawn, facing)
    kind, way, sides = body.kind, body.facing, {limb.chain: limb.side for limb in body.limbs}
    legs, arms = ([limb.chain for limb in body.limbs if limb.is_leg == is_leg] for is_leg in (True, False))
    if kind == "quadruped" and way == "front":
        raise CharacterGANError("A quadruped has moves only from the side. Say that it faces right or left.")
    figure = Figure(kind, skeleton, body.standing, -1 if way == "left" else 1, body.parents)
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
    fore = [leg for leg in legs if kind == "quadruped" and points[leg[0]].real > centre_of(points, legs).real]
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


def _fork(skeleton: Skeleton, some: Sequence[Chain], limbs: Sequence[Chain]) -> int:
    """The keypoint from which some of the limbs hang."""
    reaches = [skeleton.hops_from(limb[0]) for limb in some]
    own = {keypoint for limb in limbs for keypoint in limb[1:]}
    return min(
        reaches[0].keys() - own, key=lambda k: (max(r[k] for r in reaches), -len(skeleton.neighbours(k)), k)
    )


def _arm(skeleton: Skeleton, parents: dict[int, int | None], chain: Chain, sign: int, kind: Kind) -> Arm:
    if kind == "bird":
        return Arm("", chain, sign, None)
    hand = chain[:3][-1]
    beyond = (
        k
        for k in children(parents, hand)
        if not says(skeleton.keypoints[k], f"{words.ARM} thumb {words.TRAILING}")
    )
    return Arm("", chain[:3], sign, next(beyond, None))


def _neck(
    skeleton: Skeleton, points: Complex, parents: dict[int, int | None], limbs: Sequence[Chain], chest: int
) -> Chain:
    """With no keypoint called head, it is the second one of the highest branch."""
    hands = {limb[1] for limb in limbs}
    trunk = {k for limb in limbs for k in ancestry(parents, limb[0])}
    free = [k for k in parents if k not in trunk and not hands & set(ancestry(parents, k))]
    head = next((k for k in free if says(skeleton.keypoints[k], words.HEAD)), None)
    others = [
        k
        for k in free
        if not named(skeleton, set(ancestry(parents, k)) - trunk, f"{words.TRAILING} {words.CARRIED}")
    ]
    others = [k for k in others if chest in ancestry(parents, k)] or others
    if head is None and not others:
        return ()
    top = max(others, key=lambda k: points[k].imag) if head is None else head
    return tuple(k for k in ancestry(parents, top) if k not in trunk)[: 2 if head is None else None]


def _trailing(
    skeleton: Skeleton, parents: dict[int, int | None], limbs: Sequence[Chain], neck: Chain
) -> Chain:
    """What is called a tail or the like, and whatever else hangs from the trunk with no known name."""
    trunk = {k for limb in limbs for k in ancestry(parents, limb[0])}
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
