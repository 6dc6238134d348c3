"""Premultiplied pictures, and laying them over each other."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from charactergan.core.canvas import Pixels

Premultiplied = NDArray[np.float32]  # [height, width, 4], 0 to 1


def premultiplied(pixels: Pixels) -> Premultiplied:
    picture = pixels * np.float32(1 / 255)
    picture[..., :3] *= picture[..., 3:]
    return picture


def straight(picture: Premultiplied) -> Pixels:
    alpha = picture[..., 3:]
    levels = np.concatenate([picture[..., :3] / np.maximum(alpha, 1e-6), alpha], -1) * (alpha >= 0.5 / 255)
    return np.asarray(cv2.convertScaleAbs(levels, alpha=255), np.uint8)


def stacked(back: Premultiplied, others: Iterable[Premultiplied]) -> Premultiplied:
    for front in others:
        back = front + back * (1 - front[..., 3:])
    return back


def faded(pixels: Pixels, opacity: float) -> Pixels:
    return (
        pixels
        if opacity == 1
        else np.dstack([pixels[..., :3], cv2.convertScaleAbs(pixels[..., 3], alpha=opacity)])
    )


def reduced(pixels: Pixels, step: int) -> Pixels:
    """The mean of each square of that side, from the top left corner on."""
    if step == 1:
        return pixels
    height, width = pixels.shape[:2]
    padded = np.pad(pixels, ((0, -height % step), (0, -width % step), (0, 0)))
    small = cv2.resize(premultiplied(padded), None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    return straight(np.asarray(small, np.float32))
