"""Is an enclosed patch of the backdrop's colour the white of an eye, or the gap under an arm?

A gap lies between limbs, whose edges other drawings show on the outside of the figure, and it comes and goes.
An eye is there in most drawings, at much the same size. A single drawing has only bones and shapes to go by.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from charactergan.character.cutting.backdrop import Paint
from charactergan.character.cutting.keying import is_keyed, with_backdrop, with_key_colour
from charactergan.character.cutting.masks import Mask
from charactergan.character.cutting.patches import OUTSIDE, Patch, Patches, unlikeness

Bones = NDArray[np.float64]  # [bone, end, 2] in pixels, of the bones whose ends are both placed

ALIKE = 30  # the most that two drawings of one edge differ, in levels of 255
FAIRLY_ALIKE, VERY_ALIKE = 20, 16
BARE = 0.005  # of the figure
WEDGE = 0.93
GRAZING = 0.35  # of a patch's depth


def gaps_of(paint: Paint, own: Patches, witnesses: Sequence[Patches], bones: Bones | None) -> list[int]:
    """The numbers of the patches that are backdrop. `witnesses` are other drawings of the character."""
    if is_keyed(paint):
        return with_key_colour(paint, own.numbers)
    certain = with_backdrop(paint, own.numbers)
    return [
        patch.number
        for patch in own.enclosed
        if patch.walled
        and (patch.number in certain or _is_gap(patch, own, witnesses, bones))
        and (bones is None or not _bone_runs_through(own.numbers == patch.number, bones))
    ]


def _is_gap(patch: Patch, own: Patches, witnesses: Sequence[Patches], bones: Bones | None) -> bool:
    to_outside = [unlikeness(patch.looks, drawing.outside) for drawing in (own, *witnesses)]
    likest = np.min(to_outside, axis=0).mean()
    twins = [_has_twin(patch, w, out.mean()) for w, out in zip(witnesses, to_outside[1:], strict=True)]
    if likest > ALIKE:
        return False
    if 2 * sum(twins) < len(twins):
        return True
    inside = own.numbers == patch.number
    if bones is None or not len(bones):
        return (
            not witnesses and likest < FAIRLY_ALIKE and _is_wedge_beside_trunk(inside, own.numbers != OUTSIDE)
        )
    if not _bones_surround(inside, bones) or _bone_runs_through(inside, bones, GRAZING):
        return False
    if likest < VERY_ALIKE or witnesses:
        return likest < VERY_ALIKE
    return not _has_bare_paint(own, bones) or _is_wedge_beside_trunk(inside, own.numbers != OUTSIDE)


def _has_bare_paint(own: Patches, bones: Bones) -> bool:
    """Whether parts of the figure are known to have the backdrop's colour, as a white dress has."""
    bare = sum(
        p.area for p in own.enclosed if not p.walled or _bone_runs_through(own.numbers == p.number, bones)
    )
    return bool(bare > BARE * np.count_nonzero(own.numbers != OUTSIDE))


def _is_wedge_beside_trunk(inside: Mask, figure: Mask) -> bool:
    """A bent limb encloses a triangle. Eyes are rounder and higher up, and a bib is in the middle."""
    moments = cv2.moments(cv2.convexHull(cv2.findNonZero(inside.view(np.uint8))))
    spread = np.sqrt(max(moments["mu20"] * moments["mu02"] - moments["mu11"] ** 2, 1e-9))
    roundness = moments["m00"] ** 2 / (4 * np.pi * spread)  # 1 for an ellipse, 0.83 for a triangle
    (ys, xs), (rows, columns) = np.nonzero(inside), np.nonzero(figure)
    down = (ys.mean() - rows.min()) / np.ptp(rows)
    is_aside = down > 0.7 or abs(xs.mean() - np.median(columns)) > 0.25 * np.ptp(xs)
    return bool(roundness < WEDGE and down > 0.3 and is_aside and len(xs) > 0.002 * len(rows))


def _has_twin(patch: Patch, witness: Patches, to_outside: float) -> bool:
    """Whether the witness has an enclosed patch that explains this one about as well as its outside does."""
    return any(
        0.5 < other.area / patch.area < 2
        and unlikeness(patch.looks, other.looks).mean() < 1.3 * to_outside + 2
        for other in witness.enclosed
    )


def _along(bones: Bones) -> NDArray[np.float64]:
    return np.linspace(bones[:, 0], bones[:, 1], 64).reshape(-1, 2)


def _bone_runs_through(inside: Mask, bones: Bones, share: float = 0.7) -> bool:
    """Through the middle, that is: a straight bone may well cut the corner of a gap beside a curved limb."""
    depth = cv2.distanceTransform(inside.view(np.uint8), cv2.DIST_L2, 3)
    xs, ys = _along(bones).clip(0, np.array(inside.shape[::-1]) - 1).astype(int).T
    return bool(depth[ys, xs].max(initial=0) > max(share * depth.max(), 3 * share))


def _bones_surround(inside: Mask, bones: Bones) -> bool:
    """Whether bones lie on nearly all sides, as those of an arm do when the hand is on the hip."""
    ys, xs = np.nonzero(inside)
    offsets = (_along(bones) - (xs.mean(), ys.mean())) @ (1, 1j)
    angles = np.sort(np.angle(offsets[np.abs(offsets) < 2.5 * max(np.ptp(xs), np.ptp(ys))]))
    return len(angles) > 0 and np.diff(angles, append=angles[0] + 2 * np.pi).max() < np.pi / 2
