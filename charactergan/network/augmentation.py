"""The paper's augmentation: a translation, a flip and a thin-plate spline."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import torch.nn.functional as F
from torch import Tensor

from charactergan.core.canvas import Canvas
from charactergan.core.device import to_device
from charactergan.core.pose import Points

SPLINE_SHIFT = 0.1  # of half the window
_CONTROLS = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)], float)


@dataclass(frozen=True, eq=False)
class Augmentation:
    """A window onto a picture."""

    window: Canvas  # placing it is the translation
    flipped: bool
    shifts: Points | None  # of the spline's control points

    @classmethod
    def random(cls, window: Canvas, random: np.random.Generator) -> "Augmentation":
        shifts = (
            random.uniform(-SPLINE_SHIFT, SPLINE_SHIFT, _CONTROLS.shape) if random.random() < 0.3 else None
        )
        return cls(window, random.random() < 0.3, shifts)

    def of_pictures(self, pictures: Tensor, box: Canvas) -> Tensor:
        """[..., height, width] that cover `box`, as the window shows them."""
        window = self.window
        seen = F.pad(
            pictures,
            (
                box.left - window.left,
                window.right - box.right,
                box.top - window.top,
                window.bottom - box.bottom,
            ),
        )
        if self.shifts is not None:
            places, weights = _pixel_weights(window.height, window.width)
            grid = to_device(places + weights @ self.shifts, seen.device)
            mode = "bilinear" if seen.is_mps else "bicubic"  # which MPS lacks
            seen = F.grid_sample(seen[None], grid[None], mode, align_corners=False)[0].clamp(0, 1)
        return seen.flip(-1) if self.flipped else seen

    def of_points(self, points: Points) -> Points:
        """Where `points` end up, counted from the window's corner."""
        half = np.array([self.window.width, self.window.height]) / 2
        seen = source = (points - (self.window.left, self.window.top)) / half - 1
        if self.shifts is not None:
            # The spline leads from the window to the picture; this inverts it.
            for _ in range(4):
                seen = source - _spline_weights(seen.clip(-1.5, 1.5)) @ self.shifts
        return (seen * (-1 if self.flipped else 1, 1) + 1) * half


def _basis(points: Points) -> np.ndarray:
    squared = ((points[..., None, :] - _CONTROLS) ** 2).sum(-1)
    return np.concatenate([squared * np.log(squared + 1e-12), np.ones_like(points[..., :1]), points], -1)


_SOLUTION = np.linalg.inv(
    np.vstack([_basis(_CONTROLS), np.pad(_basis(_CONTROLS)[:, 9:].T, ((0, 0), (0, 3)))])
)[:, :9]


def _spline_weights(points: Points) -> np.ndarray:
    """[..., control]: how much of each control point's shift a point takes."""
    return _basis(points) @ _SOLUTION


@cache
def _pixel_weights(height: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    places = np.stack(np.meshgrid(*((np.arange(n) + 0.5) / n * 2 - 1 for n in (width, height))), -1)
    return places, _spline_weights(places)
