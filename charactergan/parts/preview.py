"""What the Parts view shows of one drawing's cut. Blender imports this, so it needs only numpy."""

import colorsys
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from charactergan.core.canvas import Pixels

NO_PART = -1


@dataclass(frozen=True, eq=False)
class CutPreview:
    names: tuple[str, ...]  # [part]
    labels: tuple[str, ...]  # [part], what parts.csv calls it
    order: tuple[int, ...]  # the parts, back to front
    numbers: dict[str, int]  # each folded label's part
    owners: NDArray[np.int8]  # over the drawing, reduced if that is large
    tinted: Pixels  # likewise
    swing: tuple[Pixels, ...]  # frames of one size, from one extreme to the other
    exploded: Pixels


def part_colour(part: int) -> tuple[float, float, float]:
    """Steps of the golden angle keep neighbours in the list apart."""
    return colorsys.hsv_to_rgb((0.58 + 0.382 * part) % 1, 0.85 - 0.3 * (part // 5 % 2), 1)
