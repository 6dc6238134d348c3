"""What depends on alpha: premultiplying, laying pictures over each other, reducing and trimming."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.masks import box_of, spread
from charactergan.core.plane import Floats

Premultiplied = NDArray[np.float32]  # [height, width, 4], 0 to 1

SEE_THROUGH = 0.9


def premultiplied(pixels: Pixels) -> Premultiplied:
    picture = pixels * np.float32(1 / 255)
    picture[..., :3] *= picture[..., 3:]
    return picture


def straight(picture: Premultiplied) -> Pixels:
    alpha = picture[..., 3:]
    levels = np.concatenate([picture[..., :3] / np.maximum(alpha, 1e-6), alpha], -1) * (alpha >= 0.5 / 255)
    return np.asarray(cv2.convertScaleAbs(levels, alpha=255), np.uint8)


def over(front: Premultiplied, back: Premultiplied) -> Premultiplied:
    return front + back * (1 - front[..., 3:])


def stacked(back: Premultiplied, others: Iterable[Premultiplied]) -> Premultiplied:
    for front in others:
        back = over(front, back)
    return back


def on_backdrop(pixels: Pixels, colour: ArrayLike) -> Floats:
    """[height, width, 3]. The colour and the result are in levels of 255."""
    alpha = pixels[..., 3:] / np.float32(255)
    return pixels[..., :3] * alpha + np.asarray(colour, np.float32) * (1 - alpha)


def opacity_of(pixels: Pixels) -> float:
    """Of the figure as a whole: 1 unless it is a ghost."""
    alphas = pixels[..., 3]
    opacity = float(np.quantile(alphas[alphas > 0], 0.9)) / 255 if alphas.any() else 1
    return 1 if opacity > SEE_THROUGH else opacity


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


def trimmed(pixels: Pixels, whole: Canvas) -> tuple[Pixels, Canvas]:
    """A picture that covers `whole`, without its transparent margins. Of a blank one, a pixel is left."""
    own = box_of(cv2.extractChannel(pixels, 3))
    box = Canvas(whole.left + own.left, whole.top + own.top, max(own.width, 1), max(own.height, 1))
    return pixels[box.slices_in(whole)].copy(), box


def with_colours_continued(pixels: Pixels) -> Pixels:
    """Filtering mixes in the colour of transparent texels, so they get that of the nearest paint."""
    return np.dstack([spread(pixels[..., :3], pixels[..., 3] > 8), pixels[..., 3]])
