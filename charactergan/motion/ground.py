"""Feet that stay where they are put. Other proportions make other strides, so travel comes from the feet."""

import numpy as np

from charactergan.core.plane import Complex, Floats, opening, smoothed, unit
from charactergan.motion.anatomy.body import Body, Limb
from charactergan.motion.steps import Flags, Steps

LIFT = 0.07  # of the leg's length
RELEASE_SECONDS = 0.15  # over which a foot's correction fades once it is lifted


def grounded(points: Complex, body: Body, steps: Steps, fps: float) -> Complex:
    """Move the body so that it stands on the drawings' ground and its planted feet do not slide."""
    legs, planted = steps.legs, steps.planted
    floors = _floors(body, legs)
    gaps = [floor - points[:, list(leg.sole)].imag for leg, floor in zip(legs, floors, strict=True)]
    # A foot rolls from heel to toe, so its movement is that of whichever is lower.
    slips = np.zeros(planted.shape)
    for index, (leg, gap) in enumerate(zip(legs, gaps, strict=True)):
        moves = np.diff(points[:, list(leg.sole)].real, axis=0)
        slips[1:, index] = np.take_along_axis(moves, (gap[1:] + gap[:-1]).argmin(axis=1)[:, None], 1)[:, 0]
    held = planted & np.roll(planted, 1, axis=0)
    held[0] = False
    stride = np.where(held.any(axis=1), -(slips * held).sum(axis=1) / held.sum(axis=1).clip(1), steps.stride)
    heights = np.stack([gap.min(axis=1) for gap in gaps], axis=1)
    drop = heights.min(axis=1) - steps.clearance
    points = points + (stride.cumsum() + 1j * drop)[:, None]

    # With two feet down, moving the body cannot hold both: the knees do the rest.
    targets = []
    for index, leg in enumerate(legs):
        height = heights[:, index] - drop - steps.levels[:, index]
        way = (slips[:, index] + stride).cumsum()
        correction = _correction(planted[:, index], way, height, fps)
        raised = height - _lift(planted[:, index], way + correction.real, LIFT * steps.leg_length)
        correction = correction.real + 1j * np.minimum(correction.imag, raised)
        targets.append(points[:, leg.sole[0]] + correction)
    sink = np.max(
        [_shortfall(points, leg, target) for leg, target in zip(legs, targets, strict=True)], axis=0
    )
    points += 1j * np.maximum(sink, smoothed(sink, 0.05 * fps))[:, None]
    for leg, target in zip(legs, targets, strict=True):
        _reach(points, body, leg, target)
    return points


def _floors(body: Body, legs: list[Limb]) -> list[Floats]:
    """The y at which each leg's ankle and toe stand on the ground."""
    tips = body.drawn[:, [leg.chain[-1] for leg in legs]].imag
    floor = np.median(np.nanmax(tips[~np.isnan(tips).all(axis=1)], axis=1))
    return [floor - (body.flat_foot(leg).imag * np.array([1, 0]))[-len(leg.sole) :] for leg in legs]


def _correction(planted: Flags, slide: Floats, height: Floats, fps: float) -> Complex:
    """What takes a foot to one spot on the ground for each step, fading out while it is in the air."""
    if not planted.any():
        return np.zeros(len(planted), np.complex128)
    frames, down = np.arange(len(planted)), np.flatnonzero(planted)
    step = np.cumsum(np.diff(down, prepend=down[0]) > 1)
    spots = np.bincount(step, slide[down]) / np.bincount(step)
    correction = np.interp(frames, down, spots[step] - slide[down] + 1j * height[down])
    fade = np.exp(-((_from_planted(planted, frames / fps) / RELEASE_SECONDS) ** 2))
    return (correction * fade).astype(np.complex128)


def _lift(planted: Flags, way: Floats, full: float) -> Floats:
    """The least height of a foot. On other legs, a performer's swing would scrape the ground."""
    covered = np.abs(np.diff(way, prepend=way[0])).cumsum()
    return full * np.tanh(2 * _from_planted(planted, covered) / full)


def _from_planted(planted: Flags, rising: Floats) -> Floats:
    """For each frame, how far `rising` is from its value in the nearest frame in which the foot is down."""
    before = np.maximum.accumulate(np.where(planted, rising, -np.inf))
    after = np.minimum.accumulate(np.where(planted, rising, np.inf)[::-1])[::-1]
    return np.minimum(rising - before, after - rising)


def _upper_leg(points: Complex, leg: Limb) -> tuple[Complex, Complex, Complex]:
    """The hip, the knee and the ankle. Bones between the last two move as one."""
    return points[:, leg.chain[0]], points[:, leg.chain[1]], points[:, leg.sole[0]]


def _shortfall(points: Complex, leg: Limb, target: Complex) -> Floats:
    """How far the body must sink for the leg to reach."""
    hip, knee, ankle = _upper_leg(points, leg)
    length, way = abs(knee - hip) + abs(ankle - knee), target - hip
    return (way.imag - np.sqrt((length**2 - way.real**2).clip(0))).clip(0, 0.15 * length)


def _reach(points: Complex, body: Body, leg: Limb, target: Complex) -> None:
    """Two-bone inverse kinematics, in place. The knee stays on the side that it is on."""
    hip, knee, ankle = (joint.copy() for joint in _upper_leg(points, leg))
    thigh, shin = abs(knee - hip), abs(ankle - knee)
    distance = abs(target - hip).clip(abs(thigh - shin) + 1e-9, thigh + shin + 1e-9)
    bend = (unit(knee - hip) / unit(ankle - hip)).imag
    # A leg that is all but straight gives the way that it usually does.
    side = np.sign(bend + 0.1 * np.sign(bend.mean()))
    new_knee = hip + thigh * unit(target - hip) * np.exp(1j * side * opening(thigh, shin, distance))
    turn = unit(target - new_knee) / unit(ankle - knee)
    below = {leg.chain[1]: False}  # whether each is beyond the ankle, where nothing turns
    for keypoint, parent in body.parents.items():
        if parent in below:
            below[keypoint] = below[parent] or (parent == leg.sole[0] and len(leg.sole) > 1)
    for keypoint, beyond in below.items():
        carried = ankle if beyond else points[:, keypoint].copy()
        points[:, keypoint] += new_knee + (carried - knee) * turn - carried
