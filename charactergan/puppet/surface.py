"""Points between the canvas and a segment's surface, which is where they lie in the bind pose."""

from dataclasses import dataclass

import numpy as np

from charactergan.core.plane import Complex

NEAR = 0.05  # in character sizes: samples within this count alike
INVERSE_STEPS = 8


@dataclass(frozen=True, eq=False)
class Surface:
    """Known at some samples, and continued by moving least squares, also past the segment's edge."""

    rest: Complex  # [sample]
    posed: Complex
    size: float

    def to_canvas(self, points: Complex) -> Complex:
        return self._mapped(points, self.rest, self.posed)

    def from_canvas(self, points: Complex) -> Complex:
        first = found = self._mapped(points, self.posed, self.rest)
        for _ in range(INVERSE_STEPS):
            found = found + first - self._mapped(self.to_canvas(found), self.posed, self.rest)
        return found

    def _mapped(self, points: Complex, sources: Complex, targets: Complex) -> Complex:
        offsets = (sources - points[:, None]) / self.size
        weights = 1 / (np.abs(offsets) ** 2 + NEAR**2) ** 2
        terms = np.stack([np.ones(offsets.shape), offsets.real, offsets.imag], 1)
        weighted = terms * weights[:, None]
        return np.linalg.solve(weighted @ terms.swapaxes(1, 2), weighted @ targets[:, None])[:, 0, 0]
