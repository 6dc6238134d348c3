"""The character's own bones, pointed the way that the performer's point."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from charactergan.core.plane import Complex, Floats, as_complex, unit
from charactergan.motion.anatomy.body import Body, Limb, when_lowest
from charactergan.motion.capture import Facing
from charactergan.motion.view import FORWARD, LEFT, UP, View

END_ON = 0.45  # a bone that shows less of its length than this has no direction to go by
SAME_PLACE = 0.002  # of the performer's size: between joints that are this near, a direction is only noise


@dataclass(frozen=True, eq=False)
class Casting:
    """Which joint plays which keypoint."""

    joints: Mapping[int, int]
    limbs: Mapping[Limb, tuple[int | None, ...]]  # along each limb's chain, for those whose socket is known
    toes: Mapping[int, int]  # the performer's, by ankle


@dataclass(frozen=True)
class Camera:
    facing: Facing
    leftward: int  # 1 if the character's left is on the picture's right, else -1

    def across(self, vectors: Floats) -> Floats:
        if self.facing == "front":
            return self.leftward * vectors[..., LEFT]
        return (1 if self.facing == "right" else -1) * vectors[..., FORWARD]

    def flat(self, vectors: Floats) -> Complex:
        return as_complex(np.stack([self.across(vectors), -vectors[..., UP]], axis=-1))

    def limb_direction(self, vectors: Floats, limb: Limb) -> Complex:
        """A limb that reaches towards the camera swings out to its own side instead, as animators draw it."""
        headings = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)
        if self.facing == "front":  # only at the last, or every stride would be a waddle
            aside = limb.sign * headings[:, FORWARD] ** 5
        else:
            aside = headings[:, LEFT] * np.sqrt(np.abs(headings[:, LEFT]))
        seen = self.flat(headings) + self.leftward * aside
        clear = np.flatnonzero(np.abs(seen) >= min(END_ON, np.abs(seen).max()))
        return np.exp(1j * np.interp(np.arange(len(seen)), clear, np.unwrap(np.angle(seen[clear]))))


def posed(body: Body, casting: Casting, view: View, camera: Camera) -> Complex:
    """[frame, keypoint], with the root where it is at rest."""
    lean, trunk = _lean(body, casting, view, camera)
    bones = _limb_bones(body, casting, view, camera)
    points = np.empty((len(lean), len(body.rest)), np.complex128)
    turns: dict[int, Complex] = {}
    speck = SAME_PLACE * np.ptp(view.positions[0], axis=0).max()
    main_root = next(iter(body.parents))
    for keypoint, parent in body.parents.items():
        if parent is None:
            points[:, keypoint] = body.rest[main_root] + lean * (body.rest[keypoint] - body.rest[main_root])
            turns[keypoint] = lean
            continue
        rest = body.rest[keypoint] - body.rest[parent]
        starts_limb = any(keypoint == limb.first_own for limb in body.limbs)
        if keypoint in bones:
            turns[keypoint] = unit(bones[keypoint]) / unit(rest)
        elif starts_limb:
            turns[keypoint] = lean
        elif {keypoint, parent} <= casting.joints.keys():
            # Necks and tails are built too differently to copy, so only their sway is taken.
            a, b = (view.positions[:, casting.joints[end]] for end in (parent, keypoint))
            bend = camera.flat(b - a) / trunk
            usual = np.average(bend, weights=np.exp(20 * (lean.real - lean.real.max())))  # while upright
            turns[keypoint] = lean * unit(bend * usual.conjugate() + 0.1 * abs(usual) ** 2 + speck**2)
        else:
            turns[keypoint] = turns[parent]
        points[:, keypoint] = points[:, parent] + bones.get(keypoint, rest * turns[keypoint])
    return points


def _lean(body: Body, casting: Casting, view: View, camera: Camera) -> tuple[Complex, Complex]:
    """The trunk's turn from rest, and the direction of the performer's, from hips to shoulders."""
    ends = [(limb.chain[0], joints[0]) for limb, joints in casting.limbs.items() if joints[0] is not None]
    keypoints, joints = map(list, zip(*ends, strict=True))
    theirs, ours = view.positions[:, joints], body.rest[keypoints]
    # Limbs come in pairs; on the line of the spine, one pair lies at each end.
    along = theirs[..., :LEFT] - theirs[..., :LEFT].mean(axis=1, keepdims=True)
    farthest = np.linalg.norm(along, axis=-1).mean(axis=0).argmax()
    upper = np.einsum("fja,fa->j", along, along[:, farthest]) > 0
    if len(ends) < 3 or upper.all() or not upper.any():
        return np.ones(len(theirs), np.complex128), np.ones(len(theirs), np.complex128)
    spine = theirs[:, upper].mean(axis=1) - theirs[:, ~upper].mean(axis=1)
    own = ours[upper].mean() - ours[~upper].mean()
    # Bowing to the camera shortens the spine to nothing; what is out of sight counts as standing.
    usual = unit(camera.flat(spine).mean())
    unseen = np.linalg.norm(spine, axis=-1) - np.abs(camera.flat(spine))
    trunk = unit(camera.flat(spine) + unseen * usual)
    return trunk / (unit(own) if abs(own) > 1 else usual), trunk


def _limb_bones(body: Body, casting: Casting, view: View, camera: Camera) -> dict[int, Complex]:
    """By the keypoint at which each ends."""
    bones = {}
    for limb, joints in casting.limbs.items():
        for (upper, lower), (start, end) in zip(pairwise(limb.chain), pairwise(joints), strict=True):
            if start is None or end is None or start == end:
                continue
            vectors = view.positions[:, end] - view.positions[:, start]
            if limb.is_leg and (upper, lower) == limb.sole:
                # Feet differ in shape: flat on the ground must stay flat on the ground.
                pitch = camera.flat(_straight_ahead(vectors))
                aim = np.full(len(vectors), unit(body.flat_foot(limb)))
                if camera.facing != "front":
                    aim *= unit(pitch) / when_lowest(pitch, view.positions[:, start, UP])
            else:
                aim = camera.limb_direction(vectors, limb)
            bones[lower] = aim * body.length(upper, lower)
    return bones


def _straight_ahead(vectors: Floats) -> Floats:
    """With the turn-out of the feet taken out."""
    forward = vectors[:, FORWARD] + np.abs(vectors[:, LEFT]) ** 2 / (np.linalg.norm(vectors, axis=-1) + 1e-12)
    return np.stack([forward, vectors[:, UP], 0 * forward], axis=-1)
