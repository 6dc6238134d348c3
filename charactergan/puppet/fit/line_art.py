"""The outline that the art is drawn with, if it has one."""

from dataclasses import dataclass

import cv2
import numpy as np

from charactergan.core.canvas import Pixels
from charactergan.core.masks import distance_to
from charactergan.core.plane import Flags, Floats

WIDEST = 0.04  # in character sizes
DARKER = 30  # levels of 255 by which a line is darker than the paint inside it, on average


@dataclass(frozen=True, eq=False)
class LineArt:
    width: float  # in pixels; 0 for art with no outline
    colour: Floats

    def lines(self, pixels: Pixels) -> Flags:
        """Where the picture has thin dark strokes."""
        if not self.width:
            return np.zeros(pixels.shape[:2], bool)
        value = np.where(pixels[..., 3] > 127, pixels[..., :3].max(2), np.uint8(255))
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * int(self.width + 0.9) + 3,) * 2)
        return cv2.morphologyEx(value, cv2.MORPH_BLACKHAT, disc) > DARKER


def find_line_art(pixels: Pixels, size: float) -> LineArt:
    """From how the brightness rises inward from the figure's edge."""
    depths = distance_to(pixels[..., 3] < 128).round()
    rings = [pixels[depths == depth, :3] for depth in range(1, int(WIDEST * size) + 3)]
    rings = [ring for ring in rings if len(ring)]
    values = np.array([ring.max(1).mean() for ring in rings] or [0])
    darkest = int(values[: len(values) // 2 + 1].argmin())
    inside = values[darkest:].max()
    if inside - values[darkest] < DARKER:
        return LineArt(0, np.zeros(3))
    darkness = ((inside - values) / (inside - values[darkest]))[: darkest + values[darkest:].argmax()]
    return LineArt(float(darkness[darkness > 0.25].sum()), np.median(rings[darkest], 0))
