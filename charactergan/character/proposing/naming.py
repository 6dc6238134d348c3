"""Where a skeleton's keypoints lie among the detector's landmarks, by their names and their bones."""

from collections.abc import Mapping, Sequence

import numpy as np

from charactergan.character.proposing.landmarks import LIMBS, SIDES
from charactergan.core import words
from charactergan.core.joint_names import Side, side_and_word, words_of
from charactergan.core.plane import Complex
from charactergan.core.skeleton import Skeleton
from charactergan.core.words import named, says

Chain = list[int]

FORELIMB = f"{words.ARM} {words.WING} shoulder"
# How far along a limb a word lies, counted in the limb's landmarks. The first that a name says holds.
ALONG = {
    "toe ball": 3,
    "hand fist palm paw hoof ankle heel": 2,
    "foot": 2.5,
    "fetlock wrist": 1.8,
    "knee hock elbow forearm shin calf": 1,
    "stifle": 0.4,
    words.SOCKET: 0,
}
# Keypoints of these names are spread over that stretch of the way from one landmark to another.
CHAINS = {
    "tail": ("Tail", "Tail-Tip", (0, 1)),
    "cape cloak scarf": ("Cape", "Cape-Tip", (0, 1)),
    "sword blade sabre axe spear staff wand gun club hammer weapon": ("Right-Hand", "Sword-Tip", (0.15, 1)),
    "neck throat": ("Neck", "Head", (0, 0.6)),
    "spine back": ("Pelvis", "Chest", (0.2, 0.8)),
}
# A landmark, and an offset from it in sizes, for a figure that faces right.
SINGLES = {
    "muzzle snout beak nose": ("Muzzle", 0j),
    "eye brow face": ("Head", 0.1 - 0.03j),
    "mouth jaw chin": ("Head", 0.1 + 0.12j),
    "ear horn antler antenna hat helmet hair top crown": ("Head", -0.2j),
    words.HEAD: ("Head", 0j),
    "neck throat": ("Neck", 0j),
    "chest breast thorax shoulder withers": ("Chest", 0j),
    "pelvis hip waist root rump": ("Pelvis", 0j),
    "torso body trunk spine back belly abdomen centre center": ("Torso", 0j),
}
SOFT = {"Top": "top", "Bottom": "bottom base", "Front": "front right", "Back": "back rear left"}
STEP = 0.15  # in sizes: the length of a bone to a keypoint that nothing is known of


def nearer_side(skeleton: Skeleton) -> Side:
    """The side that the layers put in front."""
    sides = [side_and_word(name)[0] for name in skeleton.keypoints]
    right, left = (
        np.mean([layer for layer, own in zip(skeleton.layers, sides, strict=True) if own == side] or [0])
        for side in ("right", "left")
    )
    return "" if right == left else "right" if right > left else "left"


def place_keypoints(skeleton: Skeleton, landmarks: Mapping[str, complex], near: Side) -> Complex:
    """[keypoint], in the landmarks' unit, which is the size. NaN for all if too few names are understood.

    The keypoints of the `near` side get the landmarks called Right.
    """
    names, limbs = skeleton.keypoints, _limbs(skeleton)
    points = np.full(len(names), np.nan, complex)
    taken = set[tuple[str, str]]()
    for chain in sorted(limbs, key=lambda chain: (not _side(skeleton, chain), -skeleton.layers[chain[-1]])):
        side = _side(skeleton, chain)
        is_fore = named(skeleton, chain, FORELIMB) or (side and named(skeleton, chain, "front fore foreleg"))
        limb = "arm" if is_fore else "leg"
        own = SIDES[side != near if side else (limb, SIDES[0]) in taken]
        taken.add((limb, own))
        joints = [landmarks[f"{own}-{joint}"] for joint in LIMBS[limb]]
        points[chain] = np.interp(_along(skeleton, chain, len(joints) - 1), range(len(joints)), joints)

    for vocabulary, (start, end, shares) in CHAINS.items():
        chain = [k for k in skeleton.parents() if np.isnan(points[k]) and says(names[k], vocabulary)]
        if len(chain) > 1:
            chain.sort(key=lambda k: _hops_from_trunk(skeleton, k))
            holders = [points[k] for k in skeleton.neighbours(chain[0]) if says(names[k], "hand")]
            first = next(iter(holders), landmarks[start])
            points[chain] = first + (landmarks[end] - first) * np.linspace(*shares, len(chain))
        elif chain and end.endswith("Tip"):
            points[chain] = landmarks[start if says(names[chain[0]], "base root") else end]
    for k in np.flatnonzero(np.isnan(points)):
        soft = [] if limbs else [(name, 0j) for name, each in SOFT.items() if says(names[k], each)]
        for name, offset in [*soft, *(spot for each, spot in SINGLES.items() if says(names[k], each))][:1]:
            aside = {"": 0, near: -STEP / 2}.get(side_and_word(names[k])[0], STEP / 2)
            points[k] = landmarks[name] + offset + aside * (not soft)
    if np.isnan(points).mean() > 0.5:
        return points * np.nan
    return _filled_in(skeleton, points, landmarks["Torso"])


def _limbs(skeleton: Skeleton) -> list[Chain]:
    """Each from the trunk outwards. Of fingers and toes, a chain holds only the first."""

    def is_of_limb(keypoint: int) -> bool:
        name = skeleton.keypoints[keypoint]
        is_girdle = not side_and_word(name)[0] and says(name, "hip shoulder")
        is_girdle &= len(words_of(name)) == 1
        return says(name, f"{FORELIMB} {words.LEG}") and not is_girdle and not says(name, words.TRAILING)

    chains: list[Chain] = []
    branches = set[int]()
    for keypoint, parent in skeleton.parents().items():
        chain = next((chain for chain in chains if parent in chain), None)
        if parent in branches or (chain and chain[-1] != parent):
            branches.add(keypoint)
        elif chain and (is_of_limb(keypoint) or side_and_word(skeleton.keypoints[keypoint])[0]):
            chain.append(keypoint)
        elif is_of_limb(keypoint):
            chains.append([keypoint])
    return chains


def _side(skeleton: Skeleton, chain: Chain) -> Side:
    return max(side_and_word(skeleton.keypoints[keypoint])[0] for keypoint in chain)


def _along(skeleton: Skeleton, chain: Chain, last: int) -> Sequence[float]:
    """Rising from 0 at the trunk to `last`. Keypoints whose names do not tell are spread between others."""
    names = [skeleton.keypoints[keypoint] for keypoint in chain]
    said = [next((place for each, place in ALONG.items() if says(name, each)), None) for name in names]
    if len(chain) == 3 and said[0] == 0 and not (said[1] or 0) < 1.5 and said[2] != 3:
        said[1] = 1  # a bird's wrist or ankle is its limb's middle
    for index in (index for index, place in enumerate(said) if place == 2.5):
        after_ankle, is_last = index > 0 and said[index - 1] == 2, index == len(chain) - 1
        said[index] = 3 if after_ankle and is_last else 2.5 if after_ankle or is_last else 2
    said[-1] = min(last, 2.5) if said[-1] is None else said[-1]
    said[0] = said[0] or 0
    known: dict[int, float] = {}
    for index, place in reversed(list(enumerate(said))):
        if place is not None and min(place, last) < min(known.values(), default=np.inf):
            known[index] = min(place, last)
    known.setdefault(0, 0)
    return list(np.interp(range(len(chain)), sorted(known), sorted(known.values())))


def _hops_from_trunk(skeleton: Skeleton, keypoint: int) -> int:
    """From the pelvis, or else from the skeleton's middle."""
    hops = skeleton.hops_from(keypoint)
    pelvis = [k for k in hops if says(skeleton.keypoints[k], "pelvis hip thigh")]
    return hops[pelvis[0] if pelvis else next(k for k in skeleton.parents() if k in hops)]


def _filled_in(skeleton: Skeleton, points: Complex, middle: complex) -> Complex:
    """An unknown keypoint lies between its neighbours, or else carries on outwards from its parent."""
    parents = skeleton.parents()
    for k, parent in parents.items():
        if np.isnan(points[k]):
            hops = {other: n for other, n in skeleton.hops_from(k).items() if not np.isnan(points[other])}
            around = [
                min(beyond, key=hops.__getitem__)
                for neighbour in skeleton.neighbours(k)
                if (beyond := [o for o, n in skeleton.hops_from(neighbour).items() if n < hops.get(o, 0)])
            ]
            if len(around) > 1:
                points[k] = np.average(points[around], weights=[1 / hops[other] for other in around])
            else:
                start = points[around[0]] if around else middle
                siblings = [other for other in parents if parents[other] == parent]
                fan = 0.6 * (siblings.index(k) - (len(siblings) - 1) / 2)
                points[k] = start + STEP * np.exp(1j * (np.angle(start - middle) + fan))
    return points
