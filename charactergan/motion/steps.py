"""When the performer's feet are on the ground."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from charactergan.core.plane import Floats
from charactergan.motion.anatomy.body import Body, Limb
from charactergan.motion.bones import Camera, Casting
from charactergan.motion.view import FORWARD, UP, View

# A foot is planted while it is this low and this slow, in leg lengths and leg lengths a second.
LOW, SLOW = 0.07, 0.7
HIGHEST_STEP = 0.6  # what takes the place of LOW where the ground is not level
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Steps:
    """What the performer's feet do, in the character's pixels."""

    legs: list[Limb]
    leg_length: float
    planted: Flags  # [frame, leg]
    clearance: Floats  # [frame] of the lowest foot
    stride: Floats  # [frame] the body's own way since the frame before
    levels: Floats  # [frame, leg] the height of what each foot stands on, such as a stair
    rise: Floats  # [frame] of the ground, since the first frame


def steps_of(body: Body, casting: Casting, view: View, camera: Camera) -> Steps | None:
    """None if no leg has a joint for its ankle."""
    legs, hips, soles, ours, theirs = [], [], [], [], []
    for leg, joints in casting.limbs.items():
        if leg.is_leg and (ankle := joints[-len(leg.sole)]) is not None:
            chain = [joint for joint in joints if joint is not None]
            legs.append(leg)
            hips.append(chain[0])
            # A performer on tiptoe is standing, even if the character has no toes.
            soles.append((ankle, casting.toes.get(ankle, chain[-1])))
            ours.append(sum(body.length(*bone) for bone in pairwise(leg.chain)))
            theirs.append(np.linalg.norm(np.diff(view.positions[:, chain], axis=1), axis=-1).mean(0).sum())
    if not legs:
        return None
    length = max(float(np.mean(theirs)), 1e-9)

    heights = view.positions[:, np.array(soles), UP]  # [frame, leg, (ankle, toe)]
    if is_level := not view.climb.any():
        heights = (heights - np.quantile(heights.min(axis=1), 0.05, axis=0)).clip(0)
    else:
        heights = heights - np.median(heights.min(axis=1), axis=0)
    low = heights < (LOW if is_level else HIGHEST_STEP) * length
    velocities = view.velocities[:, np.array(soles)]
    # A clip that walks on the spot stands on a moving floor.
    lowest = low & (heights == heights.min(axis=(1, 2), keepdims=True))
    belt = np.median(velocities[lowest, FORWARD]) * np.eye(3)[FORWARD]
    travel = view.velocities[:, hips].mean(axis=1) - belt
    slow = np.maximum(SLOW * length, 0.5 * np.abs(travel[:, FORWARD]))  # a runner's foot never quite stops
    planted = (low & (np.linalg.norm(velocities - belt, axis=-1) < slow[:, None, None])).any(axis=-1)
    if view.fps > 20:  # where one frame is too short for a step, it is noise
        planted[1:-1] |= planted[:-2] & planted[2:]

    scale = float(np.mean(ours)) / length
    feet, frames = heights.min(axis=2) * scale, np.arange(len(heights))
    clearance = np.where(planted.any(axis=1) & is_level, 0, feet.min(axis=1))
    levels = np.zeros(feet.shape)
    for leg_index in np.flatnonzero(planted.any(axis=0) & (not is_level)):
        down = planted[:, leg_index]
        levels[:, leg_index] = np.interp(frames, frames[down], feet[down, leg_index])
    rise = (view.climb.cumsum() - (view.climb + view.climb[0]) / 2) / view.fps * scale  # trapezoid rule
    stride = camera.across(travel) / view.fps * scale
    return Steps(legs, length * scale, planted, clearance, stride, levels, rise)
