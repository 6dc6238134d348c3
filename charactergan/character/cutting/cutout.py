"""Cutting a character's drawings out of the flat colour that they were drawn on.

The hard part is an enclosed patch of the backdrop's colour: the white of an eye, or the gap under an arm?
A gap lies between limbs, whose edges other drawings show on the outside of the figure, and it comes and goes.
An eye is there in most drawings, at much the same size.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from charactergan.character.cutting.backdrop import Mask, Paint, find_backdrop, find_paint
from charactergan.character.cutting.outlines import with_outlines_closed
from charactergan.character.cutting.patches import (
    OUTSIDE,
    Patch,
    Patches,
    describe_patches,
    number_patches,
    unlikeness,
)
from charactergan.character.cutting.soft_edge import with_soft_edge
from charactergan.core.canvas import Pixels
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton

Bones = NDArray[np.float64]  # [bone, end, 2] in pixels, of the bones whose ends are both placed

MOST_WITNESSES = 12
ALIKE = 30  # the most that two drawings of one edge differ, in levels of 255
VERY_ALIKE = 16


def cut_out(pictures: Sequence[Pixels], bones: Sequence[Bones | None] | None = None) -> list[Pixels]:
    """Drawings of one character with their backdrops transparent. One without is returned as it is."""
    backdrops = {i: backdrop for i, picture in enumerate(pictures) if (backdrop := find_backdrop(picture))}
    paints = {i: with_outlines_closed(find_paint(pictures[i], backdrop)) for i, backdrop in backdrops.items()}
    described = _describe(paints)
    results = list(pictures)
    for index, own in described.items():
        others = [patches for i, patches in described.items() if i != index]
        witnesses = others[:: len(others) // (MOST_WITNESSES + 1) + 1]
        posed = bones[index] if bones else None
        gaps = [patch.number for patch in own.enclosed if _is_gap(patch, own, witnesses, posed)]
        results[index] = with_soft_edge(paints[index], ~np.isin(own.numbers, [OUTSIDE, *gaps]))
    return results


def bones_of(skeleton: Skeleton, pose: Pose) -> Bones:
    ends = pose.points[np.array(skeleton.bones, int).reshape(-1, 2)]
    return ends[~np.isnan(ends).any(axis=(1, 2))]


def _describe(paints: dict[int, Paint]) -> dict[int, Patches]:
    numbers = {index: number_patches(paint.mask) for index, paint in paints.items()}
    size = np.sqrt(np.median([np.count_nonzero(n != OUTSIDE) for n in numbers.values()] or 0))
    return {index: describe_patches(paint, numbers[index], size) for index, paint in paints.items()}


def _is_gap(patch: Patch, own: Patches, witnesses: Sequence[Patches], bones: Bones | None) -> bool:
    if not patch.walled:
        return False
    to_outside = [unlikeness(patch.looks, drawing.outside) for drawing in (own, *witnesses)]
    likest = np.min(to_outside, axis=0).mean()
    twins = [_has_twin(patch, w, out.mean()) for w, out in zip(witnesses, to_outside[1:], strict=True)]
    if likest > ALIKE:
        return False
    inside = own.numbers == patch.number
    if bones is not None and _bone_runs_through(inside, bones):
        return False
    if 2 * sum(twins) < len(twins):
        return True
    return bones is not None and likest < VERY_ALIKE and _bones_surround(inside, bones)


def _has_twin(patch: Patch, witness: Patches, to_outside: float) -> bool:
    """Whether the witness has an enclosed patch that explains this one about as well as its outside does."""
    return any(
        0.5 < other.area / patch.area < 2
        and unlikeness(patch.looks, other.looks).mean() < 1.3 * to_outside + 2
        for other in witness.enclosed
    )


def _along(bones: Bones) -> NDArray[np.float64]:
    return np.linspace(bones[:, 0], bones[:, 1], 64).reshape(-1, 2)


def _bone_runs_through(inside: Mask, bones: Bones) -> bool:
    """Through the middle, that is: a straight bone may well cut the corner of a gap beside a curved limb."""
    depth = cv2.distanceTransform(inside.view(np.uint8), cv2.DIST_L2, 3)
    xs, ys = _along(bones).clip(0, np.array(inside.shape[::-1]) - 1).astype(int).T
    return bool(depth[ys, xs].max(initial=0) > max(0.7 * depth.max(), 2))


def _bones_surround(inside: Mask, bones: Bones) -> bool:
    """Whether bones lie on nearly all sides, as those of an arm do when the hand is on the hip."""
    ys, xs = np.nonzero(inside)
    offsets = (_along(bones) - (xs.mean(), ys.mean())) @ (1, 1j)
    angles = np.sort(np.angle(offsets[np.abs(offsets) < 2.5 * max(np.ptp(xs), np.ptp(ys))]))
    return len(angles) > 0 and np.diff(angles, append=angles[0] + 2 * np.pi).max() < np.pi / 2
