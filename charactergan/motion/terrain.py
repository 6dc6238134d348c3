"""Ground that is not level: stairs, a ladder, a jump down from a wall."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from charactergan.core.plane import smoothed
from charactergan.motion.view import UP, View

RATE = 15  # samples a second
LONGEST_JUMP = 2.0  # seconds
SMOOTH_SECONDS = 0.25
# In the performer's heights, and heights a second squared, where gravity is about 7.
TOUCHING, LEVEL, FALLING = 0.04, 0.1, -3.0


def levelled(view: View, joints: Sequence[int]) -> View:
    """With heights measured from the ground that the lowest of `joints` stands on at the time."""
    frames = np.arange(0, len(view.positions) - 1 + 1e-6, view.fps / RATE)
    if len(frames) < 3:
        return view
    points = view.at(frames, RATE).positions[:, list(joints)]
    heights, size = points[..., UP], np.median(np.ptp(points, axis=1).max(axis=1))
    lowest = heights.min(axis=1)
    # A morphological opening takes out the jumps, and leaves slopes and steps as they are.
    reach = round(LONGEST_JUMP * RATE / 2)
    eroded = sliding_window_view(np.pad(lowest, 2 * reach, "edge"), 2 * reach + 1).min(axis=1)
    envelope = sliding_window_view(eroded, 2 * reach + 1).max(axis=1)
    falling = np.pad(np.diff(heights.mean(axis=1), 2), 1, "edge") * RATE**2 < FALLING * size
    standing = (lowest - envelope < TOUCHING * size) & ~falling
    if not standing.any():
        return view
    ground = np.interp(np.arange(len(view.positions)), frames[standing], lowest[standing])
    ground = smoothed(ground, SMOOTH_SECONDS * view.fps)
    if np.ptp(ground) < LEVEL * size:
        return view
    positions = view.positions - ground[:, None, None] * np.eye(3)[UP]
    return replace(view, positions=positions, climb=np.gradient(ground) * view.fps)
