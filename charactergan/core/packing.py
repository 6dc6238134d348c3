"""Places for rectangles on a page. Nothing is ever rotated."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

Size = tuple[int, int]  # width, height
WIDTHS_TRIED = 96


@dataclass(frozen=True)
class Packing:
    corners: tuple[tuple[int, int], ...]  # top left, in the order of the sizes
    width: int
    height: int


def shelved(sizes: Sequence[Size], width: int, padding: int) -> Packing:
    """Tallest first, each on the first shelf with room. Equal sizes give a grid in reading order."""
    corners = [(0, 0)] * len(sizes)
    narrowest = min(w for w, _ in sizes)
    shelves: list[list[int]] = []  # next free x, and y, of those that still have room
    right = bottom = 0
    for index in sorted(range(len(sizes)), key=lambda index: -sizes[index][1]):
        w, h = sizes[index]
        shelf = next((shelf for shelf in shelves if shelf[0] + w <= width), None)
        if shelf is None:
            shelves.append(shelf := [0, bottom])
            bottom += h + padding
        corners[index] = (shelf[0], shelf[1])
        right = max(right, shelf[0] + w)
        shelf[0] += w + padding
        if shelf[0] + narrowest > width:
            shelves.remove(shelf)
    return Packing(tuple(corners), right, bottom - padding)


def smallest(sizes: Sequence[Size], side: int, padding: int, power_of_two: bool) -> Packing:
    """The page of least area within `side`, on which the sizes are known to fit."""
    area = sum(w * h for w, h in sizes)
    narrowest = min(max(max(w for w, _ in sizes), area // side), side)
    widths = {round(width) for width in np.linspace(narrowest, side, WIDTHS_TRIED)}
    if power_of_two:
        widths = {_power_of_two(width) for width in widths}
    packings = [shelved(sizes, width, padding) for width in sorted(widths)]
    if power_of_two:
        packings = [Packing(p.corners, _power_of_two(p.width), _power_of_two(p.height)) for p in packings]

    def cost(packing: Packing) -> tuple[float, int]:
        # Of two pages that are about as full, the squarer is easier to look at.
        slenderness = abs(math.log2(packing.width / packing.height))
        return packing.width * packing.height * (1 + 0.005 * slenderness), packing.height

    return min((packing for packing in packings if packing.height <= side), key=cost)


def _power_of_two(length: int) -> int:
    return 1 << (length - 1).bit_length()
