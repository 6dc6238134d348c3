"""A motion as seen by a camera that travels and turns with the performer, since a drawing cannot turn."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from charactergan.core.plane import Floats, smoothed
from charactergan.motion.capture import Axis, Motion

FORWARD, UP, LEFT = range(3)
HEADING_SECONDS = 0.12  # evens out the twist of each step, yet follows a pirouette


@dataclass(frozen=True, eq=False)
class View:
    positions: Floats  # [frame, joint, (forward, up, left)], sideways from the body's centre
    velocities: Floats  # the same axes, per second, over the ground
    fps: float
    climb: Floats  # [frame] how fast the ground rises, which `positions` leave out

    def at(self, frames: Floats, fps: float) -> "View":
        before = np.minimum(frames.astype(int), len(self.positions) - 1)
        after = np.minimum(before + 1, len(self.positions) - 1)
        share = (frames - before)[:, None, None]
        positions, velocities = (
            v[before] + share * (v[after] - v[before]) for v in (self.positions, self.velocities)
        )
        return View(positions, velocities, fps, np.interp(frames, np.arange(len(self.climb)), self.climb))


def view_of(motion: Motion, sockets: Sequence[tuple[int, int]], feet: Sequence[int], up: Axis | None) -> View:
    """`sockets` has the joint at which each limb begins, with 1 for a left one and -1 for a right."""
    positions = _without_reference_pose(motion.positions)
    joints, sides = np.array(sockets).T
    centre = positions[:, joints].mean(axis=1)
    if up:
        upward = np.eye(3)["xyz".index(up[-1])] * (-1 if up.startswith("-") else 1)
    else:
        rise = (centre - positions[:, list(feet)].mean(axis=1)).mean(axis=0)
        upward = np.eye(3)[np.abs(rise).argmax()] * (-1 if rise[np.abs(rise).argmax()] < 0 else 1)

    if len(set(sides)) > 1:
        leftward = np.einsum("fja,j->fa", positions[:, joints], sides - sides.mean())
        forward = np.cross(leftward, upward)
    else:  # with limbs on one side only, the way that it goes is the way that it faces
        forward = np.tile(centre[-1] - centre[0], (len(centre), 1))
    east = np.roll(upward, 1)
    north = np.cross(upward, east)
    heading = smoothed(np.unwrap(np.arctan2(forward @ north, forward @ east)), HEADING_SECONDS * motion.fps)
    forward = np.cos(heading)[:, None] * east + np.sin(heading)[:, None] * north
    axes = np.stack([forward, np.broadcast_to(upward, forward.shape), np.cross(upward, forward)], axis=-1)

    below_centre = centre - np.outer(centre @ upward, upward)
    velocities = np.gradient(positions, axis=0) * motion.fps if len(positions) > 1 else 0 * positions
    return View(
        (positions - below_centre[:, None]) @ axes, velocities @ axes, motion.fps, np.zeros(len(positions))
    )


def _without_reference_pose(positions: Floats) -> Floats:
    """Many libraries put a T-pose in front of the take."""
    steps = np.linalg.norm(np.diff(positions[:12], axis=0), axis=-1).mean(axis=1)
    size = np.ptp(positions[0], axis=0).max()
    return positions[1:] if len(steps) > 3 and steps[0] > max(5 * steps[1:].max(), 0.05 * size) else positions
