"""Finding, from the pictures, what is drawn both ways round: the whole character, or one foot."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from charactergan.core.canvas import Pixels
from charactergan.core.plane import Complex, Floats, as_pairs, unit
from charactergan.core.skeleton import Skeleton

_SIDE = np.linspace(-1, 1, 16)
_WINDOW = _SIDE + 1j * _SIDE[:, None]
_WEIGHTS = np.exp(-(np.abs(_WINDOW) ** 2))[..., None]
# To count as flipped, the mirror image must leave at most this share of the difference.
CHARACTER_EVIDENCE, PART_EVIDENCE = 0.8, 0.4
TELLING_VIEWS = 3


def turned_drawings(
    skeleton: Skeleton, pictures: Sequence[Pixels], points: Complex, size: float
) -> NDArray[np.bool_]:
    """[drawing]: those that face the other way than most."""
    starts, ends = points[:, np.array(skeleton.bones).T].swapaxes(0, 1)
    views = _views(pictures, (starts + ends) / 2, unit(ends - starts) * 0.6 * size, size)
    differences = _differences(views)
    # Swinging limbs look like their own mirror image half of the time, so ask the views that change least.
    doubt = differences.min(1).mean((1, 2)) / (np.sqrt((views**2).sum((2, 3, 4)).mean(0)) + 1e-6)
    straight, mirrored = differences[doubt.argsort()[:TELLING_VIEWS]].sum(0)
    return _minority(straight, mirrored, CHARACTER_EVIDENCE)


def flipped_ends(
    pictures: Sequence[Pixels], starts: Complex, ends: Complex, size: float
) -> NDArray[np.bool_]:
    """[drawing, bone]: where the hand or foot at its end points the other way than in most drawings."""
    views = _views(pictures, ends, unit(ends - starts) * 0.2 * size, size)
    return np.array(
        [_minority(straight, mirrored, PART_EVIDENCE) for straight, mirrored in _differences(views)]
    ).T


def _views(pictures: Sequence[Pixels], centres: Complex, axes: Complex, size: float) -> Floats:
    """[drawing, view, row, column, 4]: blurred windows, whose rows run along `axes` [drawing, view]."""
    step = max(size / 30, 1)
    views = []
    for picture, centre, axis in zip(pictures, centres, axes, strict=True):
        small = cv2.resize(
            cv2.cvtColor(picture, cv2.COLOR_RGBA2mRGBA),
            None,
            fx=1 / step,
            fy=1 / step,
            interpolation=cv2.INTER_AREA,
        )
        places = as_pairs(centre[:, None, None] + axis[:, None, None] * _WINDOW) / step - 0.5
        x, y = places.reshape(-1, len(_SIDE), 2).astype(np.float32).transpose(2, 0, 1)
        views.append(cv2.remap(small, x, y, cv2.INTER_LINEAR).reshape(len(centre), *_WINDOW.shape, 4))
    return np.array(views) * _WEIGHTS


def _differences(views: Floats) -> Floats:
    """[view, 2, drawing, drawing]: between drawings as they are, and with one of the two mirrored."""
    flat, mirror = (side.reshape(*views.shape[:2], -1).swapaxes(0, 1) for side in (views, views[:, :, ::-1]))
    squares = (flat**2).sum(2)[:, None, :, None]
    products = np.stack([flat @ other.swapaxes(1, 2) for other in (flat, mirror)], 1)
    return np.sqrt((squares + squares.swapaxes(2, 3) - 2 * products).clip(min=0))


def _minority(straight: Floats, mirrored: Floats, evidence: float) -> NDArray[np.bool_]:
    """The smaller of two groups of drawings that are mirror images, if they clearly are."""
    side = np.linalg.eigh(mirrored - straight)[1][:, -1] > 0
    # Of two equal sides, the first drawing's is the right way round.
    side ^= 2 * side.sum() + side[0] > len(side)
    across = np.ix_(side, ~side)
    if not side.any() or mirrored[across].min(1).mean() > evidence * straight[across].min(1).mean():
        return np.zeros(len(side), bool)
    return side
