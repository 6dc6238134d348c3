"""Small pictures of a move, as a stick figure of the character's own build."""

from collections.abc import Sequence

import numpy as np

from charactergan.core.plane import Complex, Floats, as_complex
from charactergan.core.pose import Pose
from charactergan.motion.presets.figure import Figure

FAR, TRUNK, NEAR = (0.3, 0.45, 0.68), (0.72, 0.72, 0.72), (1.0, 0.62, 0.2)  # seen on light and dark themes
MARGIN, STROKE = 0.08, 0.03  # of the picture's side


class Thumbnails:
    """All frames of a move share one view, so that a jump is seen to rise."""

    def __init__(self, figure: Figure, poses: Sequence[Pose], side: int) -> None:
        self._figure, self._side = figure, side
        points = as_complex(np.array([pose.points for pose in poses]))
        head = points[:, figure.neck[-1:]].ravel()
        extent = np.concatenate(
            [points.ravel(), *(head + figure.head_radius * 1j**turn for turn in range(4))]
        )
        size = max(np.ptp(extent.real), np.ptp(extent.imag), figure.height)
        self._scale = side * (1 - 2 * MARGIN) / size
        bottom = complex((extent.real.min() + extent.real.max()) / 2, extent.imag.max())
        self._points = (points - bottom) * self._scale + side * complex(0.5, 1 - MARGIN)

    def __len__(self) -> int:
        return len(self._points)

    def picture(self, frame: int) -> Floats:
        """[row, column, RGBA] from 0 to 1, premultiplied, from the top down."""
        figure, points, steps = self._figure, self._points[frame], np.arange(self._side) + 0.5
        grid, picture = steps + 1j * steps[:, None], np.zeros((self._side, self._side, 4), np.float32)

        def paint(depth: Floats, colour: tuple[float, float, float]) -> None:
            picture[:] += (depth + 0.5).clip(0, 1)[..., None] * (np.array([*colour, 1], np.float32) - picture)

        if figure.kind == "soft_body":
            paint(_inside_ellipse(grid, points), NEAR)
            return picture
        limbs = [(leg.channel, leg.chain[1]) for leg in figure.legs] + [
            (a.channel, a.chain[1]) for a in figure.arms
        ]
        colours = {k: NEAR if "near" in name else FAR for name, first in limbs for k in figure.below(first)}
        for colour in (FAR, TRUNK, NEAR):
            bones = [
                (k, p) for k, p in figure.parents.items() if p is not None and colours.get(k, TRUNK) == colour
            ]
            depths = [STROKE * self._side - _distance(grid, points[a], points[b]) for a, b in bones]
            if colour == TRUNK and figure.neck:
                depths.append(0.8 * figure.head_radius * self._scale - np.abs(grid - points[figure.neck[-1]]))
            if depths:
                paint(np.max(depths, axis=0), colour)
        return picture


def _distance(grid: Complex, start: complex, end: complex) -> Floats:
    along = ((grid - start) / (end - start or 1)).real.clip(0, 1)
    return np.abs(grid - start - along * (end - start))


def _inside_ellipse(grid: Complex, points: Complex) -> Floats:
    """How far inside the one that the points' box holds, roughly."""
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    half, offset = (high - low) / 2 + (1 + 1j), grid - (high + low) / 2
    return (1 - np.hypot(offset.real / half.real, offset.imag / half.imag)) * min(half.real, half.imag)
