"""The patches of bare backdrop in a drawing, and what their edges look like."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from charactergan.character.cutting.backdrop import Paint
from charactergan.character.cutting.masks import Mask, disc

PAINT, OUTSIDE = 0, 1  # every higher number is an enclosed patch
SAMPLES_OUTSIDE, SAMPLES_ENCLOSED, MOST_PATCHES = 1200, 48, 64
# Where the colours that describe a piece of edge are taken, in hundredths of the figure's size.
LOOK = np.add.outer([-0.5, 0.4, 0.8, 1.4, 2.2, 3.2, 4.5, 6], [-1j, 0, 1j]).ravel()
WALL = np.array([1, 1.5, 2, 2.5, 3])
SMALLEST_GAP = 5  # pixels, in a small figure

Looks = NDArray[np.float32]  # [sample, colours around it], turned so that the paint lies ahead


@dataclass(frozen=True, eq=False)
class Patch:
    number: int
    area: int
    looks: Looks
    walled: bool  # by bold, thick paint, as a gap between limbs is


@dataclass(frozen=True, eq=False)
class Patches:
    numbers: NDArray[np.int32]  # per pixel
    outside: Looks
    enclosed: tuple[Patch, ...]  # the largest


def number_patches(paint: Mask) -> NDArray[np.int32]:
    bare = np.pad(~paint, 1, constant_values=True).view(np.uint8)
    return np.asarray(cv2.connectedComponents(bare, connectivity=4)[1][1:-1, 1:-1], np.int32)


def describe_patches(paint: Paint, numbers: NDArray[np.int32], figure_size: float) -> Patches:
    unit = max(figure_size / 100, 0.7)
    areas = np.bincount(numbers.ravel(), minlength=OUTSIDE + 1)
    ys, xs = np.nonzero(cv2.dilate(paint.mask.view(np.uint8), disc(1)) > paint.mask)
    slope = cv2.GaussianBlur(paint.mask.astype(np.float32), (0, 0), 1)
    ahead = np.exp(1j * np.arctan2(cv2.Sobel(slope, -1, 0, 1)[ys, xs], cv2.Sobel(slope, -1, 1, 0)[ys, xs]))
    picture = cv2.GaussianBlur(paint.pixels[..., :3], (0, 0), unit / 2)
    owners = numbers[ys, xs]

    def around(number: int, values: NDArray, offsets: NDArray, samples: int = SAMPLES_ENCLOSED) -> NDArray:
        """[sample of the patch's edge, offset], where an offset's real part points into the paint."""
        edge = np.random.default_rng(0).permutation(np.flatnonzero(owners == number))[:samples]
        spots = ((xs + 1j * ys)[edge, None] + ahead[edge, None] * unit * offsets).round()
        rows = spots.imag.astype(int).clip(0, values.shape[0] - 1)
        return values[rows, spots.real.astype(int).clip(0, values.shape[1] - 1)]

    def looks(number: int, samples: int) -> Looks:
        return around(number, picture, LOOK, samples).reshape(-1, 3 * len(LOOK)).astype(np.float32)

    def is_walled(number: int) -> bool:
        """Pale paint fades into its surroundings, and only a line parts a white glove from the outside."""
        floor = np.median(paint.contrast[numbers == number]) + paint.noise
        bold = around(number, paint.contrast, WALL).max(1) > 1.9 * floor
        thin = (around(number, numbers, WALL) == OUTSIDE).any(1)
        return bool(
            areas[number] >= SMALLEST_GAP * max(unit, 1) and np.mean(bold) > 0.65 and np.mean(thin) < 0.2
        )

    largest = OUTSIDE + 1 + np.argsort(-areas[OUTSIDE + 1 :], kind="stable")[:MOST_PATCHES]
    enclosed = tuple(Patch(n, areas[n], looks(n, SAMPLES_ENCLOSED), is_walled(n)) for n in largest)
    return Patches(numbers, looks(OUTSIDE, SAMPLES_OUTSIDE), enclosed)


def unlikeness(looks: Looks, others: Looks) -> NDArray[np.float32]:
    """For each sample, the root mean square difference in colour from the likest of `others`."""
    squares = (looks * looks).sum(1)[:, None] + (others * others).sum(1) - 2 * looks @ others.T
    return np.sqrt((squares.min(1, initial=255**2 * looks.shape[1]) / looks.shape[1]).clip(0))
