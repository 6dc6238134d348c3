"""Layers with no mask, blend or group: what every format is reduced to."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np
from PIL import Image

from charactergan.character.character import ArtLayer
from charactergan.core.alpha import trimmed
from charactergan.core.canvas import Canvas, Pixels

NOTICEABLE = 40  # in levels of 255
MOST_AMISS = 0.02  # of the figure


def trimmed_layer(layer: ArtLayer) -> ArtLayer:
    pixels, box = trimmed(layer.pixels, layer.box)
    return ArtLayer(layer.name, box, pixels)


def cropped(name: str, pixels: Pixels, box: Canvas) -> ArtLayer | None:
    """A picture that covers `box`, without its transparent margins."""
    return trimmed_layer(ArtLayer(name, box, pixels)) if pixels[..., 3].any() else None


def flattened(layers: Iterable[ArtLayer], canvas: Canvas) -> Pixels:
    """Plain layers, back to front."""
    picture = Image.new("RGBA", (canvas.width, canvas.height))
    for layer in layers:
        place = layer.box.left - canvas.left, layer.box.top - canvas.top
        picture.alpha_composite(Image.fromarray(layer.pixels), place)
    return np.array(picture)


def unlikeness(layers: Sequence[ArtLayer], picture: Pixels) -> Pixels:
    """[height, width]: how far the layers, one over the other, are from the picture."""
    stacked = flattened(layers, Canvas.of(picture))
    return cv2.absdiff(*(cv2.cvtColor(each, cv2.COLOR_RGBA2mRGBA) for each in (stacked, picture))).max(2)


def without_hairlines(difference: np.ndarray) -> np.ndarray:
    """Programs smooth their edges differently, so a line of single pixels does not count."""
    return cv2.morphologyEx(difference, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))


def adds_up(layers: Sequence[ArtLayer], picture: Pixels) -> bool:
    amiss = without_hairlines(unlikeness(layers, picture)) > NOTICEABLE
    return bool(amiss.sum() <= MOST_AMISS * np.count_nonzero(picture[..., 3]))
