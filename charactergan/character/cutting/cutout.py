"""Cutting a character's drawings out of what they were drawn on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from charactergan.character.cutting.backdrop import Paint, has_transparency
from charactergan.character.cutting.gaps import Bones, gaps_of
from charactergan.character.cutting.keying import is_keyed
from charactergan.character.cutting.outlines import with_outlines_closed
from charactergan.character.cutting.paint import BUSY_BACKDROP, find_paint
from charactergan.character.cutting.patches import (
    OUTSIDE,
    Patches,
    describe_patches,
    number_patches,
)
from charactergan.character.cutting.sketches import is_in_pieces, is_sketch, with_breaks_closed
from charactergan.character.cutting.soft_edge import with_soft_edge
from charactergan.character.cutting.strays import without_marks
from charactergan.core.canvas import Pixels
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError

MOST_WITNESSES = 12
OPEN_OUTLINE = "the outline is too open to tell inside from outside. Close its breaks, or colour the figure."


def cut_out(
    pictures: Sequence[Pixels], bones: Sequence[Bones | None] | None = None, pages: bool = True
) -> list[Pixels]:
    """Drawings of one character with their backdrops transparent.

    One that has none, or cannot be told from it, is returned as it is. For `pages`, see `find_paint`.
    """
    found = (None if has_transparency(picture) else find_paint(picture, pages) for picture in pictures)
    figures = {index: _figure(paint) for index, paint in enumerate(found) if paint}
    paints = {index: paint for index, paint in figures.items() if not is_in_pieces(paint)}
    described = _describe(paints)
    results = list(pictures)
    for index, own in described.items():
        others = [patches for i, patches in described.items() if i != index]
        witnesses = others[:: len(others) // (MOST_WITNESSES + 1) + 1]
        posed = bones[index] if bones else None
        gaps = gaps_of(paints[index], own, witnesses, posed)
        results[index] = with_soft_edge(paints[index], ~np.isin(own.numbers, [OUTSIDE, *gaps]))
    return results


def refuse_uncut(place: object, picture: Pixels, cut: Pixels) -> None:
    """Say why `cut_out` left a backdrop on, if it did."""
    if cut is picture and not has_transparency(picture):
        raise CharacterGANError(f"{place}: {OPEN_OUTLINE if find_paint(picture) else BUSY_BACKDROP}")


def bones_of(skeleton: Skeleton, pose: Pose) -> Bones:
    ends = pose.points[np.array(skeleton.bones, int).reshape(-1, 2)]
    return ends[~np.isnan(ends).any(axis=(1, 2))]


def _figure(paint: Paint) -> Paint:
    if not is_keyed(paint):
        paint = with_outlines_closed(with_breaks_closed(paint) if is_sketch(paint.mask) else paint)
    return paint if paint.is_plain else replace(paint, mask=without_marks(paint.mask))


def _describe(paints: dict[int, Paint]) -> dict[int, Patches]:
    numbers = {index: number_patches(paint.mask) for index, paint in paints.items()}
    size = np.sqrt(np.median([np.count_nonzero(n != OUTSIDE) for n in numbers.values()] or 0))
    return {index: describe_patches(paint, numbers[index], size) for index, paint in paints.items()}
