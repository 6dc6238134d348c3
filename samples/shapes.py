"""Curves and outlines. Angles are in degrees, clockwise as seen, since y points down."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from charactergan.core.pose import Points

Shape = list[Points]  # the union of these polygons


def turned(points: ArrayLike, degrees: float) -> Points:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.asarray(points, np.float64) @ np.array([[cos, sin], [-sin, cos]])


def heading(start: Points, end: Points) -> float:
    """The angle from `start` to `end`; 0 is to the right."""
    x, y = end - start
    return float(np.degrees(np.arctan2(y, x)))


@dataclass(frozen=True, eq=False)
class Axes:
    """A part's own coordinates; calling it places them in the picture."""

    origin: Points
    degrees: float

    def __call__(self, points: ArrayLike) -> Points:
        return self.origin + turned(points, self.degrees)


def oval(x: float, y: float, half_width: float, half_height: float, degrees: float = 0) -> Points:
    around = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    ring = np.column_stack([half_width * np.cos(around), half_height * np.sin(around)])
    return turned(ring, degrees) + np.array([x, y])


def spline(*knots: ArrayLike, closed: bool = False, steps: int = 8) -> Points:
    """A Catmull-Rom curve through the knots."""
    through = np.array(knots, np.float64)
    if closed:
        padded = np.vstack([through[-1], through, through[:2]])
    else:
        padded = np.vstack([2 * through[0] - through[1], through, 2 * through[-1] - through[-2]])
    basis = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
    weights = np.vander(np.arange(steps) / steps, 4, increasing=True) @ basis
    spans = [weights @ padded[i : i + 4] for i in range(len(padded) - 3)]
    return np.vstack(spans if closed else [*spans, through[-1]])


def blob(*knots: ArrayLike) -> Points:
    return spline(*knots, closed=True)


def tube(spine: Points, radii: ArrayLike) -> Shape:
    """What a disc sweeps along `spine`, with `radii` spread evenly from end to end. It may fold sharply."""
    profile = np.atleast_1d(np.asarray(radii, np.float64))
    radius = np.interp(np.linspace(0, 1, len(spine)), np.linspace(0, 1, len(profile)), profile)
    x, y = np.diff(spine, axis=0).T
    around = np.arctan2(y, x)[:, None] + np.linspace(-np.pi / 2, np.pi / 2, 11)
    cap = np.stack([np.cos(around), np.sin(around)], axis=-1)
    fronts = spine[1:, None] + cap * radius[1:, None, None]
    backs = spine[:-1, None] - cap * radius[:-1, None, None]
    return list(np.concatenate([fronts, backs], axis=1))


@dataclass(frozen=True, eq=False)
class Limb:
    """A soft curve from `root` (at 0) through `joint` (at 0.5) to `end` (at 1)."""

    root: Points
    joint: Points
    end: Points
    _: KW_ONLY
    softness: float = 0.16  # the share of its length over which it bends

    def at(self, along: ArrayLike) -> Points:
        beyond = np.asarray(along, np.float64)[..., None] - 0.5
        corner = np.hypot(beyond, self.softness) - self.softness
        bend = corner / (np.hypot(0.5, self.softness) - self.softness)
        return self.joint + beyond * (self.end - self.root) + bend * ((self.root + self.end) / 2 - self.joint)

    def span(self, start: float, stop: float) -> Points:
        return self.at(np.linspace(start, stop, 2 + round(14 * abs(stop - start))))

    def ribbon(self, *half_widths: tuple[float, float]) -> Points:
        """A smooth outline about the curve, from pairs of a place along it and the half width there."""
        left, right = (
            spline(*(self.axes(along)((0, side * half)) for along, half in half_widths)) for side in (1, -1)
        )
        return np.vstack([left, right[::-1]])

    def axes(self, along: float) -> Axes:
        """x runs towards the end."""
        before, here, after = self.at([along - 0.01, along, along + 0.01])
        return Axes(here, heading(before, after))
