"""Few keyframes in place of one on every frame. Needs only numpy."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from charactergan.core.plane import Floats, smoothstep

STIFFNESS = 1e-3  # how much a handle is drawn to the slope of the samples, where these leave it free
EXACT = 3  # frames: a cubic passes through all the samples of a span that is no longer


@dataclass(frozen=True, eq=False)
class Reduced:
    frames: list[int]  # that keep a key, from 0
    arriving: Floats  # [key, curve] the slope, in units a frame
    leaving: Floats


def reduced(samples: Floats, tolerances: Floats, kept: Iterable[int] = ()) -> Reduced:
    """Cubic spans within each curve's tolerance of `samples` [frame, curve]. The curves share their keys."""
    slopes = np.gradient(samples, axis=0) if len(samples) > 1 else 0 * samples
    pending = list(pairwise(sorted({0, *kept, len(samples) - 1})))[::-1]
    frames, arriving, leaving = [0], [slopes[0]], []
    while pending:
        first, last = pending.pop()
        (start, end), error = _fitted(samples[first : last + 1], slopes[[first, last]])
        if last - first > EXACT and (error > tolerances).any():
            middle = (first + last) // 2
            pending += [(middle, last), (first, middle)]
        else:
            frames.append(last)
            leaving.append(start)
            arriving.append(end)
    return Reduced(frames, np.array(arriving), np.array([*leaving, slopes[-1]]))


def _fitted(samples: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    """The end slopes of the best cubic through the first and the last sample, and its worst error."""
    span = len(samples) - 1
    t = np.linspace(0, 1, span + 1)[:, None]
    rest = samples - samples[0] - (samples[-1] - samples[0]) * smoothstep(t)
    basis = span * t * (1 - t) * np.hstack([1 - t, -t])
    slopes = np.where(np.ptp(samples, axis=0) < 1e-7, 0, slopes)  # a hold stays flat
    best = np.linalg.solve(basis.T @ basis + STIFFNESS * np.eye(2), basis.T @ rest + STIFFNESS * slopes)
    return best, np.abs(basis @ best - rest).max(axis=0)
