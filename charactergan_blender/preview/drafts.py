"""How much smaller the characters that move are drawn, so that together they keep up with the animator."""

import math
from collections.abc import Sequence
from dataclasses import astuple

from charactergan.core.canvas import Canvas

from ..scene.characters import Character

FULL_PIXELS = 2 * 512**2  # of canvas: what one core draws in full, 24 times a second
DRAFT_PIXELS = 512**2  # of all drafts together
REFINING = 8  # a refined pixel counts as this many


def draft_step(moving: Sequence[Character]) -> int:
    """The pixels from one sample of a draft to the next, or 0 if full frames keep up."""
    areas = [canvas.width * canvas.height for canvas in (character.info.canvas for character in moving)]
    weights = [REFINING if character.settings.refine else 1 for character in moving]
    if sum(area * weight for area, weight in zip(areas, weights, strict=True)) <= FULL_PIXELS:
        return 0
    return math.ceil(math.sqrt(sum(areas) / DRAFT_PIXELS))


def in_pixels(canvas: Canvas, step: int) -> Canvas:
    return Canvas(*(length * step for length in astuple(canvas)))
