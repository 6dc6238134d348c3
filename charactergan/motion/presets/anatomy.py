"""Working out a figure from a skeleton and its drawings."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from charactergan.core.plane import Complex, Floats, as_complex, unit
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError
from charactergan.motion.capture import Facing
from charactergan.motion.joint_names import Side
from charactergan.motion.presets import words
from charactergan.motion.presets.figure import Arm, Figure, Kind, Leg
from charactergan.motion.presets.limbs import Chain, find_limbs
from charactergan.motion.presets.words import says

NEAR_THE_GROUND = 0.2  # of the height
SAME_LEVEL = 0.15  # of a leg: in a three-quarter view the far foot stands a little higher
UPRIGHT = np.radians(22)  # a leg that is nearer the vertical than this is standing
MANY = 5  # drawings
CLEAR_BEND = 0.15  # a sine


def figure_of(skeleton: Skeleton, rest: Pose, drawn: Iterable[Pose], facing: Facing | None = None) -> Figure:
    """`rest` and `drawn` are the model's."""
    drawings = [rest, *(pose for pose in drawn if pose.mirrored == rest.mirrored and not pose.hidden.any())]
    seen = as_complex(np.array([pose.points for pose in drawings])).conj()  # [drawing, keypoint]
    sides = find_limbs(skeleton, seen[0])
    legs = _legs_among(skeleton, list(sides), seen)
    arms = [chain for chain in sides if chain not in legs]
    kind = _kind(skeleton, legs, arms)
    best = int(np.argmax([_standing_score(points, legs, arms, kind) for points in seen]))
    way = facing or _facing(skeleton, seen, best, sides, legs, kind)
    if kind == "biped_side" and way == "front":
        kind = "biped_front"
    if kind == "quadruped" and way == "front":
        raise CharacterGANError("A quadruped has moves only from the side. Say that it faces right or left.")
    direction = -1 if way == "left" else 1
    points = seen[best] if direction > 0 else -seen[best].conj()
    drawing = replace(rest, points=drawings[best].points)
    if kind == "soft_body":
        base, top = complex(points.real.mean(), points.imag.min()), points.imag.max()
        parents = skeleton.parents()
        trailing = tuple(k for k in parents if says(skeleton.keypoints[k], words.TRAILING))
        shoulders = complex(base.real, top)
        return Figure(
            kind,
            skeleton,
            drawing,
            direction,
            points,
            parents,
            (),
            (),
            (),
            trailing,
            base,
            shoulders,
            base,
            base.imag,
        )

    def near_first(chains: Sequence[Chain]) -> list[Chain]:
        nearest = "right" if direction > 0 else "left"
        return sorted(chains, key=lambda chain: (-skeleton.layers[chain[-1]], sides[chain] != nearest))

    middle = _centre(points, legs or arms).real
    fore = [leg for leg in legs if kind == "quadruped" and points[leg[0]].real > middle]
    hind = [leg for leg in legs if leg not in fore]
    outward = {
        chain: 1 if points[chain[1]].real >= points[[c[1] for c in group]].real.mean() else -1
        for group in (legs, arms)
        for chain in group
    }
    signs = outward if way == "front" else dict.fromkeys(sides, 1)
    pelvis = _fork(skeleton, hind or arms)
    hops = skeleton.hops_from(pelvis)
    parents = {k: min(skeleton.neighbours(k), key=hops.__getitem__) if hops[k] else None for k in hops}
    own_legs = [
        leg
        for name, group in (("foot", hind), ("forefoot", fore))
        for leg in _legs(skeleton, points, near_first(group), name, signs, kind, way == "front")
    ]
    own_arms = [
        _arm(skeleton, parents, chain, -1 if kind == "bird" and way != "front" else signs[chain], kind)
        for chain in near_first(arms)
    ]
    if kind != "bird":  # the hand that holds something is the one that strikes
        own_arms.sort(key=lambda arm: arm.held is None or says(skeleton.keypoints[arm.held], "shield"))
    own_arms = [replace(arm, channel=("near_arm", "far_arm")[i % 2]) for i, arm in enumerate(own_arms)]
    hips = _centre(points, hind) if hind else complex(points[pelvis])
    neck = _neck(skeleton, points, parents, list(sides), _fork(skeleton, fore or arms or hind))
    upper = fore or arms
    shoulders = (
        _centre(points, upper) if upper else complex((points[neck[-1] if neck else pelvis] + hips) / 2)
    )
    ground = min(
        ((leg.home + leg.to_tip).imag for leg in own_legs),
        default=points.imag.min(),
    )
    trailing = _trailing(skeleton, parents, list(sides), neck)
    standing = hips + 1j * _rise(points, own_legs, kind)
    return Figure(
        kind,
        skeleton,
        drawing,
        direction,
        points,
        parents,
        tuple(own_legs),
        tuple(own_arms),
        neck,
        trailing,
        hips,
        shoulders,
        standing,
        float(ground),
    )


def _named(skeleton: Skeleton, chain: Iterable[int], vocabulary: str) -> bool:
    return any(says(skeleton.keypoints[keypoint], vocabulary) for keypoint in chain)


def _centre(points: Complex, limbs: Sequence[Chain]) -> complex:
    return complex(points[[limb[0] for limb in limbs]].mean())


def _fork(skeleton: Skeleton, limbs: Sequence[Chain]) -> int:
    """The keypoint from which those limbs hang."""
    reaches = [skeleton.hops_from(limb[0]) for limb in limbs]
    own = {keypoint for limb in limbs for keypoint in limb[1:]}
    return min(
        reaches[0].keys() - own, key=lambda k: (max(r[k] for r in reaches), -len(skeleton.neighbours(k)), k)
    )


def _legs_among(skeleton: Skeleton, limbs: Sequence[Chain], seen: Complex) -> list[Chain]:
    """Those that are called so, and those that reach the ground unless they hang from above the others."""
    heights = np.median(seen.imag - seen.imag.min(axis=1, keepdims=True), axis=0)
    low = [limb for limb in limbs if heights[limb[-1]] <= NEAR_THE_GROUND * np.ptp(seen[0].imag)]
    named = [limb for limb in limbs if _named(skeleton, limb[1:], words.LEG)]
    lowest = min(named or low or limbs, key=lambda limb: heights[limb[0]], default=None)
    if lowest is None:
        return []

    def is_leg(limb: Chain) -> bool:
        apart = seen[0, limb[0]] - seen[0, lowest[0]]
        if _named(skeleton, limb, words.WING):
            return False
        if abs(apart.imag) > max(abs(apart.real), 0.1 * np.ptp(seen[0].imag)):  # paws of an upright animal
            return (
                limb in named
                and skeleton.hops_from(lowest[0])[limb[0]] <= 2
                and not _named(skeleton, limb, "shoulder")
            )
        return limb in named or limb in low

    return list(filter(is_leg, limbs))


def _kind(skeleton: Skeleton, legs: Sequence[Chain], arms: Sequence[Chain]) -> Kind:
    if len(legs) > 3:
        return "quadruped"
    has_hands = any(_named(skeleton, arm, "hand") for arm in arms)
    has_wings = any(_named(skeleton, arm, words.WING) for arm in arms)
    if arms and not has_hands and (has_wings or _named(skeleton, range(len(skeleton.keypoints)), "beak")):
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


def _facing(
    skeleton: Skeleton, seen: Complex, best: int, sides: dict[Chain, Side], legs: Sequence[Chain], kind: Kind
) -> Facing:
    points = seen[best]
    wings = [points[chain[-1]].real - points[chain[0]].real for chain in sides if chain not in legs]
    if kind == "bird" and min(wings) < 0 < max(wings) and abs(sum(wings)) < 0.3 * np.ptp(wings):
        return "front"
    if kind != "biped_side":
        for vocabulary, sign in ((f"front {words.HEAD} {words.FACE}", 1), ("back rear tail", -1)):
            if found := [k for k, name in enumerate(skeleton.keypoints) if says(name, vocabulary)]:
                return "left" if sign * (points[found].real.mean() - points.real.mean()) < 0 else "right"
        free = sorted(set(range(len(points))) - {keypoint for chain in sides for keypoint in chain})
        highest = max(points[free], key=np.imag)
        return "left" if sides and highest.real < points.real.mean() else "right"

    # Toes and knees point forwards. From the front, those of one leg point against the other's.
    toes = [-_bend(seen[:, list(leg[-3:])].T).mean() for leg in legs if _has_toe(skeleton, leg)]
    knees = [_bend(seen[:, list(leg[:3])].T).mean() for leg in legs if len(leg) > 2]
    if toes and min(toes) < -CLEAR_BEND and max(toes) > CLEAR_BEND:
        return "front"
    nearer = sum(skeleton.layers[chain[-1]] * (1 if side == "right" else -1) for chain, side in sides.items())
    for signs in (toes, knees):
        if signs and abs(np.mean(signs)) > CLEAR_BEND and (nearer or min(signs) * max(signs) > 0):
            return "left" if np.mean(signs) < 0 else "right"
    apart = (seen[:, legs[0][-1]] - seen[:, legs[-1][-1]]).real
    if not nearer or (len(seen) > MANY and min(apart) * max(apart) > 0):  # the feet never pass each other
        return "front"
    return "right" if nearer > 0 else "left"


def _bend(joints: Complex) -> Floats:
    """The sine by which the middle one of three joints, from the top down, juts out to the right."""
    return (unit(joints[1] - joints[0]) / unit(joints[2] - joints[1])).imag


def _has_toe(skeleton: Skeleton, leg: Chain) -> bool:
    return len(leg) > 3 or (len(leg) == 3 and says(skeleton.keypoints[leg[-1]], words.TOE))


def _legs(
    skeleton: Skeleton,
    points: Complex,
    chains: Sequence[Chain],
    name: str,
    signs: dict[Chain, int],
    kind: Kind,
    from_front: bool,
) -> list[Leg]:
    """A drawing may be in mid-stride, so a foot stays as drawn only if it is under its hip, on the ground."""
    if not chains:
        return []
    toes = [chain[-1] if _has_toe(skeleton, chain) else None for chain in chains]
    uppers = [chain if toe is None else chain[:-1] for chain, toe in zip(chains, toes, strict=True)]
    hips, ankles, tips = (
        points[[each[at] for each in group]] for group, at in ((uppers, 0), (uppers, -1), (chains, -1))
    )
    length = np.mean([np.abs(np.diff(points[list(upper)])).sum() for upper in uppers])
    soles, offsets = tips - ankles, (ankles - hips).real
    standing = (
        np.abs(np.angle((ankles - hips) * 1j)).max() < UPRIGHT and np.ptp(tips.imag) < SAME_LEVEL * length
    )
    if standing:
        levels = tips.imag
    else:
        levels = np.full(len(chains), min(tips.imag.min(), ankles.imag.min()))
        offsets = offsets.clip(-0.12 * length, 0.12 * length)
        if not from_front:
            slope = np.angle(unit(soles).mean())
            soles = np.abs(soles) * np.exp(1j * min(slope, 0))
    middle = offsets.mean() if kind == "quadruped" else 0
    legs = []
    for index, upper in enumerate(uppers):
        sign = signs[chains[index]]
        bends = tuple(
            sign * _bend_of(skeleton, points, trio, kind, name)
            for trio in zip(upper, upper[1:], upper[2:], strict=False)
        )
        under = complex(hips[index].real, levels[index] - soles[index].imag)
        # Without a toe, a foot is a fifth of the leg.
        sole = complex(soles[index]) if toes[index] is not None else 0.2 * length * sign
        channel = f"{('near', 'far')[index % 2]}_{name}"
        legs.append(
            Leg(channel, upper, toes[index], bends, sign, under + offsets[index], under + middle, sole)
        )
    return legs


def _bend_of(skeleton: Skeleton, points: Complex, trio: tuple[int, int, int], kind: Kind, name: str) -> int:
    joint, drawn = skeleton.keypoints[trio[1]], float(_bend(points[list(trio)]))
    if says(joint, words.BENDS_BACK):
        return -1
    if kind in ("quadruped", "bird") and abs(drawn) > 2 * CLEAR_BEND:
        return 1 if drawn > 0 else -1
    if says(joint, words.BENDS_FORWARD) or kind in ("biped_side", "biped_front"):
        return 1
    return 1 if name == "forefoot" else -1


def _rise(points: Complex, legs: Sequence[Leg], kind: Kind) -> float:
    """How far the hips come up when feet that are drawn apart are brought under them."""

    def room(leg: Leg) -> float:
        chain = points[list(leg.chain)]
        way = leg.home - chain[0]
        return way.imag + np.sqrt(max(abs(chain[-1] - chain[0]) ** 2 - way.real**2, 0))

    return 0 if kind == "quadruped" else max(map(room, legs), default=0)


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
        if not _named(skeleton, set(_ancestry(parents, k)) - trunk, f"{words.TRAILING} {words.CARRIED}")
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
