"""Where format 2 put its textures in the drawn poses.

It had a texture for each bone, trunk and tip. The canvas was mapped into each by a placement on its
keypoints, an affine residual and a grid of displacements.
"""

from functools import cached_property

import cv2
import numpy as np

from charactergan.core.plane import Complex, Floats, as_complex, as_pairs, unit
from charactergan.model.schema import Arrays
from charactergan.puppet.segments import ZOOM_SLACK

INVERSE_STEPS = 12


class Placements:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays, drawn = arrays, arrays["drawn"]
        members, rest, is_tip = (arrays[f"parts.{name}"] for name in ("members", "rest", "is_tip"))
        centres = drawn @ (members / members.sum(1, keepdims=True)).T
        rotation = unit(drawn @ rest.conj().T)
        lengths = (drawn @ (rest.real / ((rest.real**2).sum(1, keepdims=True) + 1e-9)).T / rotation).real
        typical = np.log(np.median(lengths[:, ~is_tip], 1, keepdims=True).clip(0.25, 4))
        zoom = np.exp(np.sign(typical) * (4 * (abs(typical) - np.log(ZOOM_SLACK))).clip(0, abs(typical)))
        # All [drawing, texture].
        self._origin = np.where(is_tip, drawn[:, arrays["parts.owner"]], centres)
        self._turn = rotation * zoom
        self._stretch = np.where(is_tip, 1.0, (lengths / zoom).clip(*arrays["parts.stretch_range"]))

    def placed(self, texture: int, points: Complex) -> Complex:
        """[drawing, n]: points of a texture's frame on the canvas, by the keypoints alone."""
        origin, turn, stretch = (each[:, texture, None] for each in (self._origin, self._turn, self._stretch))
        return origin + turn * (points.real * stretch + 1j * points.imag)

    def drawn(self, texture: int, points: Complex) -> Complex:
        """[drawing, n]: where they were drawn."""
        left, top, right, bottom = self._arrays["guide.reach"][texture]
        unbent = []
        for bend in np.moveaxis(self._arrays["guide.bends"][texture], 1, 3).astype(np.float32):
            found = points
            for _ in range(INVERSE_STEPS):
                on_grid = (as_pairs(found) - (left, top)) / (right - left, bottom - top) * (len(bend) - 1)
                sources = on_grid.astype(np.float32)[None]
                moves = cv2.remap(bend, sources, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
                found = found + 0.7 * (points - as_complex(moves[0]) - found)
            unbent.append(found)
        turn, stretch, x, y = self._residuals[:, texture].T[..., None]
        local = (np.array(unbent) - (x + 1j * y)) * np.exp(-1j * turn)
        return self.placed(texture, local.real * np.exp(-stretch) + 1j * local.imag)

    @cached_property
    def _residuals(self) -> Floats:
        """[drawing, texture, (turn, log stretch, x, y)]. Some of each came from nearby keypoints."""
        places, weights, centre, limit, gain = (
            self._arrays[f"guide.steadying.{name}"]
            for name in ("places", "weights", "centre", "limit", "gain")
        )
        local = (self._arrays["drawn"][:, None] - self._origin[..., None]) / self._turn[..., None]
        seen = local.real / self._stretch[..., None] + 1j * local.imag
        seen_mean, mean = ((weights * each).sum(-1, keepdims=True) for each in (seen, places))
        turn = unit((weights * (places - mean) * (seen - seen_mean).conj()).sum(-1))
        shift = mean[..., 0] - turn * seen_mean[..., 0]
        found = np.stack([np.angle(turn), np.zeros(turn.shape), shift.real, shift.imag], -1) - centre
        return self._arrays["guide.nudges"].swapaxes(0, 1) + gain * limit * np.tanh(found / limit)
