"""The figures that pictures are judged by."""

import math
from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass
from itertools import product

import cv2
import numpy as np

from charactergan.core.alpha import on_backdrop, premultiplied
from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.masks import box_of
from charactergan.core.plane import Flags

BLEMISH_REACH = 0.025  # in character sizes
BLEMISH_LEVEL = 0.2


@dataclass(frozen=True)
class Figures:
    psnr: float
    lpips: float
    sharpness: float  # 1 is as sharp as the true picture
    haze: float  # half-transparent pixels away from any edge, per solid pixel
    blemish: float


def mean_figures(figures: Iterable[Figures]) -> Figures:
    return Figures(*np.mean([astuple(each) for each in figures], axis=0).tolist())


def on_white(pixels: Pixels) -> np.ndarray:
    """[height, width, 3] in 0..1, in steps of 1/255."""
    return on_backdrop(pixels, 255).round() / 255


def psnr(ours: np.ndarray, true: np.ndarray) -> float:
    return float(-10 * np.log10(max(np.mean((ours - true) ** 2), 1e-10)))


def sharpness(ours: np.ndarray, true: np.ndarray) -> float:
    energies = [sum((np.diff(picture, axis=axis) ** 2).sum() for axis in (0, 1)) for picture in (ours, true)]
    return float(np.sqrt(energies[0] / max(energies[1], 1e-10)))


def haze(pixels: Pixels) -> float:
    alpha = pixels[..., 3] / 255
    solid = alpha >= 0.9
    away = cv2.distanceTransform((~solid).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE) > 2
    return float((away & (alpha > 0.1)).sum() / max(solid.sum(), 1))


def blemished(ours: Pixels, true: Pixels) -> Flags:
    """The pixels that an artist would retouch: those whose colour the other picture has nowhere near."""
    size = math.sqrt(true[..., 3].sum() / 255)
    reach = max(2, round(BLEMISH_REACH * size))
    box = box_of(np.maximum(ours[..., 3], true[..., 3]) > 25)
    wrong, inner = np.zeros(true.shape[:2], bool), box.slices_in(box.grown(reach))
    if not box.width:
        return wrong
    pair = [
        cv2.GaussianBlur(
            np.pad(premultiplied(each[box.slices_in(Canvas.of(true))]), ((reach,), (reach,), (0,))),
            (0, 0),
            max(0.6, size / 250),
        )
        for each in (ours, true)
    ]
    shifts = sorted(product(range(-reach, reach + 1), repeat=2), key=lambda shift: math.hypot(*shift))
    for one, other in (pair, pair[::-1]):
        rows, columns = np.nonzero(np.abs(one - other)[inner].max(2) > BLEMISH_LEVEL)
        for down, across in (shift for shift in shifts if shift[0] ** 2 + shift[1] ** 2 <= reach**2 + 1):
            unlike = np.abs(one[inner][rows, columns] - other[rows + reach + down, columns + reach + across])
            left = unlike.max(1) > BLEMISH_LEVEL
            rows, columns = rows[left], columns[left]
        wrong[rows + box.top, columns + box.left] = True
    return wrong


def blemish(ours: Pixels, true: Pixels) -> float:
    """In percent of the character's area."""
    return float(100 * blemished(ours, true).sum() / max(true[..., 3].sum() / 255, 1))


def figures_of(
    ours: Pixels,
    true: Pixels,
    lpips: Callable[[np.ndarray, np.ndarray], float],
    cut_out: Pixels | None = None,
) -> Figures:
    """`cut_out` is the true picture without its backdrop, if it has one."""
    pair = on_white(ours), on_white(true)
    spoilt = blemish(ours, true if cut_out is None else cut_out)
    return Figures(psnr(*pair), lpips(*pair), sharpness(*pair), haze(ours), spoilt)
