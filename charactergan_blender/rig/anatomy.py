"""What a rig needs to know of a character's build: its limbs, its hips and its ground. Needs no bpy."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from charactergan.core.joint_names import side_and_word
from charactergan.core.plane import Complex, unit
from charactergan.core.tree import branch, children
from charactergan.model.info import ModelInfo
from charactergan.motion.anatomy.body import Body, body_of
from charactergan.motion.matching import keypoint_roles

ON_THE_GROUND = 0.12  # of the height
CLEAR_BEND = np.radians(15)  # less may come from where the artist happened to click
JOINT_WORDS = {"elbow": False, "forearm": False, "knee": True, "shin": True, "hock": True}  # and if of a leg


@dataclass(frozen=True)
class TwoBones:
    """An arm or a leg, by its keypoints."""

    start: int
    middle: int
    end: int
    is_leg: bool
    clockwise: bool  # the way that it bends at the middle by nature, with the art not mirrored


@dataclass(frozen=True, eq=False)
class Anatomy:
    parents: dict[int, int | None]
    rest: Complex  # [keypoint], with the art not mirrored
    limbs: tuple[TwoBones, ...]
    centre: int
    hips: tuple[int, ...]  # the centre's children that turn with the hips; the others turn with the chest
    forward: int  # 1 if it faces right, -1 if left, and 0 if the viewer

    @property
    def size(self) -> float:
        return max(float(np.ptp(self.rest.real)), float(np.ptp(self.rest.imag)), 1)

    @property
    def legs(self) -> list[TwoBones]:
        return [limb for limb in self.limbs if limb.is_leg]

    def children(self, keypoint: int) -> list[int]:
        return children(self.parents, keypoint)

    def branch(self, keypoint: int) -> list[int]:
        """It and all that hangs on it."""
        return branch(self.parents, keypoint)


@lru_cache(8)
def anatomy_of(info: ModelInfo) -> Anatomy:
    rest = info.rest.flipped(0) if info.rest.mirrored else info.rest
    body = body_of(info.skeleton, rest, info.poses.values())
    roles, centre = keypoint_roles(info.skeleton), next(iter(body.parents))
    forward = {"right": 1, "left": -1, "front": 0}[body.facing] if body.limbs else 0
    chains = _sided_chains(body, roles)
    chains += _named_chains(body, info.skeleton.keypoints, {k for chain, _ in chains for k in chain[1:]})
    limbs = tuple(
        TwoBones(*chain, is_leg, _bends_clockwise(body, chain, is_leg, forward))
        for chain, is_leg in chains
        if min(abs(np.diff(body.rest[list(chain)]))) > 1
    )
    return Anatomy(body.parents, body.rest, limbs, centre, _hips(body, centre, limbs, roles), forward)


def ground_of(info: ModelInfo) -> tuple[float, float]:
    """The point under the body that the character stands on at rest."""
    return info.rest.points[anatomy_of(info).centre, 0], info.rest.points[:, 1].max()


def bend_of(start: Complex, middle: Complex, end: Complex) -> np.ndarray:
    """Clockwise, as the picture's y runs down."""
    return np.angle(unit(end - middle) / unit(middle - start))


Chain = tuple[tuple[int, int, int], bool]  # and whether it is a leg


def _sided_chains(body: Body, roles: list[str | None]) -> list[Chain]:
    """Ears and horns come in pairs too, but they hang on the head."""
    on_head = {k for head, role in enumerate(roles) if role == "head" for k in branch(body.parents, head)[1:]}
    chains = []
    for limb in body.limbs:
        inner = limb.chain[1:-1]
        named = [k for k in inner if roles[k] in ("elbow", "knee")]
        if named or (inner and limb.first_own not in on_head):
            at = limb.chain.index((named or inner)[0])
            chains.append(((limb.chain[at - 1], limb.chain[at], limb.chain[at + 1]), limb.is_leg))
    return chains


def _named_chains(body: Body, labels: tuple[str, ...], taken: set[int]) -> list[Chain]:
    """Limbs with neither a side nor a twin, such as a lone `Front-Knee`."""
    chains = []
    for middle, start in body.parents.items():
        kinds = [is_leg for word, is_leg in JOINT_WORDS.items() if word in side_and_word(labels[middle])[1]]
        ends = children(body.parents, middle)
        if kinds and ends and start is not None and not taken & {start, middle}:
            heights = body.rest.imag
            low = heights.max() - heights[branch(body.parents, middle)].max() < ON_THE_GROUND * np.ptp(
                heights
            )
            chains.append(((start, middle, ends[0]), bool(kinds[0] or low)))
            taken |= {middle, ends[0]}
    return chains


def _bends_clockwise(body: Body, chain: tuple[int, int, int], is_leg: bool, forward: int) -> bool:
    """As the drawings show it. If they do not, knees point forwards and elbows back, or both outwards."""
    bends = np.nan_to_num(bend_of(*body.drawn[:, list(chain)].T))
    if abs(clear := bends[abs(bends) > CLEAR_BEND].sum()) > CLEAR_BEND:
        return bool(clear > 0)
    if body.kind in ("quadruped", "bird"):  # their legs bend either way, so even a slight bend says more
        return bool(bends.sum() > 0)
    if forward:
        return (forward > 0) == is_leg
    return bool(body.rest[chain[1]].real > body.rest.real.mean())


def _hips(body: Body, centre: int, limbs: tuple[TwoBones, ...], roles: list[str | None]) -> tuple[int, ...]:
    """Empty if the body has no two halves."""
    top = roles.index("head") if "head" in roles else int(body.rest.imag.argmin())
    fore = {top, *(limb.middle for limb in limbs if not limb.is_leg or roles[limb.start] == "shoulder")}
    hind = {limb.middle for limb in limbs} - fore
    if not hind:
        return ()
    upward = body.rest[top] - body.rest[list(hind)].mean()

    def is_hip(child: int) -> bool:
        own = set(branch(body.parents, child))
        if own & (fore | hind):
            return not own & fore
        below = ((body.rest[child] - body.rest[centre]) * upward.conjugate()).real < 0
        return bool(below and roles[centre] != "neck")  # a cape hangs low, but from the shoulders

    around = children(body.parents, centre)
    hips = tuple(filter(is_hip, around))
    return hips if len(hips) < len(around) else ()
