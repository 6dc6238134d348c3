"""One seamless cycle out of a motion that repeats."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from charactergan.errors import CharacterGANError
from charactergan.motion.view import View

SECONDS = (0.3, 4.0)  # the shortest and the longest cycle
SEARCH_FPS = 60
LOOK_AHEAD = 0.08  # seconds of velocity that count like position, so that the ends also move alike
WORST_SEAM = 0.6  # of the spread of poses within the cycle


def repeated_cycle(view: View, joints: Sequence[int], fps: float, times: int) -> View:
    """The best cycle, stretched to whole frames, with what is left of its seam spread over all of them."""
    first, last = _find(view, joints)
    count = max(round((last - first) / view.fps * fps), 2)
    cycle = view.at(np.linspace(first, last, count + 1), fps)
    share = np.linspace(-0.5, 0.5, count + 1)[:, None, None]
    positions, velocities = (
        np.tile((values - share * (values[-1] - values[0]))[:-1], (times, 1, 1))
        for values in (cycle.positions, cycle.velocities)
    )
    return View(positions, velocities, fps, np.tile(cycle.climb[:-1], times))


def _find(view: View, joints: Sequence[int]) -> tuple[float, float]:
    """The ends that are most alike for what happens between them; otherwise standing still would win."""
    frames = np.arange(0, len(view.positions) - 1 + 1e-6, view.fps / SEARCH_FPS)
    chosen = replace(
        view, positions=view.positions[:, list(joints)], velocities=view.velocities[:, list(joints)]
    ).at(frames, SEARCH_FPS)
    poses = np.concatenate([chosen.positions, LOOK_AHEAD * chosen.velocities], axis=1).reshape(
        len(frames), -1
    )
    poses -= poses.mean(axis=0)
    sums, squares = poses.cumsum(axis=0), (poses**2).sum(axis=1).cumsum()
    # Without a floor under it, a perfect repeat of some small fidget would beat the walk.
    floor = 0.05 * np.sqrt(squares[-1] / len(poses)) + 1e-9
    candidates = [(np.inf, np.inf, 0, 0)]
    shortest, longest = (round(seconds * SEARCH_FPS) for seconds in SECONDS)
    for length in range(shortest, min(longest + 1, len(poses))):
        means = (sums[length:] - sums[:-length]) / length
        spread = np.sqrt(
            ((squares[length:] - squares[:-length]) / length - (means**2).sum(axis=1)).clip(1e-24)
        )
        seams = (np.linalg.norm(poses[length:] - poses[:-length], axis=1) + floor) / spread
        start = int(seams.argmin())
        # One stride is worth more than a slightly better seam after two.
        candidates.append((seams[start] + 0.1 * length / SEARCH_FPS, seams[start], start, start + length))
    _, seam, start, end = min(candidates)
    if seam > WORST_SEAM:
        raise CharacterGANError(
            f"The motion does not repeat within {SECONDS[0]} to {SECONDS[1]} seconds, so it has no loop."
        )
    return frames[start], frames[end]
