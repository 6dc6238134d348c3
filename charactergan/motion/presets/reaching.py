"""Inverse kinematics for a leg of any number of bones."""

from collections.abc import Sequence

import numpy as np

from charactergan.core.plane import Complex, Floats, unit, wrapped

STEPS = 256
MOST_FOLDED = np.radians(155)


def reaching(bones: Complex, bends: Sequence[int], ways: Complex, fold: Floats) -> Complex:
    """The bones [frame, bone], turned so that together they span `ways`, or as much of it as they can.

    All joints fold together, each to its own side, in proportion to how far each can go from where it is
    drawn. Where `fold` is below 1 the leg is foreshortened instead, as one that bends towards the viewer is.
    """
    lengths = np.abs(bones)
    drawn = (-wrapped(np.diff(np.angle(bones))) * bends).clip(0, MOST_FOLDED)
    shares = np.linspace(-1, 1, 2 * STEPS + 1)[:, None]
    folds = drawn + np.where(shares < 0, drawn, MOST_FOLDED - drawn) * shares

    def shapes(folds: Floats) -> Complex:
        return lengths * np.exp(-1j * np.pad((folds * bends).cumsum(axis=1), ((0, 0), (1, 0))))

    spans = np.minimum.accumulate(np.abs(shapes(folds).sum(axis=1)))
    wanted = np.minimum(np.abs(ways), spans[0])
    folded = spans[STEPS] + (wanted - spans[STEPS]) * np.where(wanted < spans[STEPS], fold, 1)
    chosen = np.array([np.interp(-folded, -spans, joint) for joint in folds.T]).reshape(-1, len(ways))
    chain = shapes(chosen.T)
    return chain * (wanted * unit(ways) / chain.sum(axis=1))[:, None]
