"""Any skeleton as the cutting network sees it: each part has one of a few roles, with a map of its bones."""

from enum import IntEnum

import cv2
import numpy as np

from charactergan.core.alpha import Premultiplied
from charactergan.core.masks import distance_to
from charactergan.core.plane import Complex, Floats, Indices, as_pairs
from charactergan.puppet.fit.parts import TRUNK, Part

SAMPLES = 96  # across the character's size
FAINT_EDGE = 0.15  # summed over the channels
FALLOFF = 0.05 * SAMPLES  # a map is at one half this far from its bones


class Role(IntEnum):
    TRUNK = 0
    HEAD = 1
    FAR_ARM = 2
    NEAR_ARM = 3
    FAR_LEG = 4
    NEAR_LEG = 5
    TAIL = 6  # or a cape
    HELD = 7
    BEHIND = 8  # a cape, a tail or a backpack with no keypoint


def roles_of(parts: list[Part], points: Complex, depths: Floats) -> Indices:
    """[part]. The highest pair of limbs are the arms. Parts may share a role, as a spider's legs do."""
    roles = np.zeros(len(parts), np.int64)
    limbs = [index for index, part in enumerate(parts) if part.kind == "limb" and part.parent == TRUNK]
    limbs.sort(key=lambda index: points[parts[index].keypoints[0]].imag)
    pairs = [(index, twin) for index in limbs if (twin := parts[index].twin) in limbs[limbs.index(index) :]]
    # Names such as "Arm 1" tell no twins.
    pairs = pairs or list(zip(limbs[::2], limbs[1::2], strict=False))
    for number, pair in enumerate(pairs):
        far = Role.FAR_LEG if number else Role.FAR_ARM
        roles[sorted(pair, key=depths.__getitem__)] = far, far + 1
    for index, part in enumerate(parts[1:], 1):
        if part.kind == "head":
            roles[index] = Role.HEAD
        elif part.kind == "rider":
            roles[index] = Role.BEHIND if part.is_behind else roles[part.parent]
        elif not roles[index]:
            is_held = parts[part.parent].kind == "limb"
            roles[index] = Role.HELD if is_held else Role.TAIL
    return roles


def network_input(picture: Premultiplied, parts: list[Part], roles: Indices, points: Complex) -> np.ndarray:
    """[channel, height, width]: the picture, its edges and its bones. `points` are in samples."""
    padded = cv2.copyMakeBorder(picture, 0, 1, 0, 1, cv2.BORDER_REPLICATE)
    steps = [
        cv2.absdiff(picture, moved) @ np.ones(4, np.float32) for moved in (padded[1:, :-1], padded[:-1, 1:])
    ]
    # Faint edges count nearly as much as strong ones, so that the network need not learn each contrast.
    edges = [2 * step / (step + FAINT_EDGE) for step in steps]
    bones = _bone_maps(parts, roles, points, picture.shape[:2])
    return np.concatenate([picture.transpose(2, 0, 1) - picture[..., 3] / 2, edges, bones])


def _bone_maps(parts: list[Part], roles: Indices, points: Complex, shape: tuple[int, ...]) -> np.ndarray:
    """[role + 1, height, width]; the last marks the joints that parts hang on. `points` are in samples."""
    bones = np.zeros((len(Role) + 1, *shape), np.uint8)
    for part, role in zip(parts, roles, strict=True):
        spots = as_pairs(points[list(part.keypoints)]).astype(np.int32)
        if part.kind == "trunk":
            cv2.fillConvexPoly(bones[role], cv2.convexHull(spots), 1)
        elif part.kind != "rider":
            cv2.polylines(bones[role], [spots], False, 1)
            cv2.circle(bones[-1], spots[0].tolist(), 0, 1)
    maps = np.zeros(bones.shape, np.float32)
    for role in np.flatnonzero(bones.any((1, 2))):
        maps[role] = FALLOFF / (FALLOFF + distance_to(bones[role] > 0))
    return maps
