"""The pictures that a model shows beside what it has learned: patches, props and drawn frames."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.plane import Complex
from charactergan.puppet.grid import grid_over

NONE = -1  # for a keypoint or a layer
ANCHORS = 4  # along each side of a patch
_CELLS = Canvas(0, 0, ANCHORS - 1, ANCHORS - 1)
ANCHOR_TRIANGLES = grid_over(np.ones((_CELLS.height, _CELLS.width), bool), _CELLS, 1).triangles


@dataclass(frozen=True, eq=False)
class Patch:
    """A piece of a part, as repainted. Where it is transparent, it erases the part."""

    pixels: Pixels
    masks: NDArray[np.uint8]  # [height, width, 2]: all that it replaces, and of that what was repainted
    segment: int  # that it rides on
    anchors: Complex  # where `anchors_over` its pixels lie on that segment's surface


@dataclass(frozen=True, eq=False)
class Rigid:
    """A prop or a drawn frame."""

    pixels: Pixels
    keypoint: int  # a drawn frame with NONE has its grip on the canvas's corner
    grip: complex  # in `pixels`
    layer: int = NONE  # NONE is the keypoint's
    turn: float = 0.0  # in degrees


Attachment = Patch | Rigid
Attachments = dict[tuple[str, str], Attachment]  # by switch and state


def anchors_over(pixels: Pixels) -> Complex:
    steps = np.linspace(0, 1, ANCHORS)
    return (steps * pixels.shape[1] + 1j * steps[:, None] * pixels.shape[0]).ravel()
