"""Telling clicks that are off from keypoints that the fit has moved to make a shape.

The first are forgotten in other poses. The second go into the offsets, which the regression carries there.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from charactergan.core.plane import Complex, unit
from charactergan.puppet.fit.meshing import Meshes
from charactergan.puppet.fit.registration import Fit

DOUBT = 3.0  # the bind drawing's click counts as off if all others differ from it by so many squared errors
LEAST_ERROR = 0.015  # in character sizes
ALLOWANCE = 2.0  # a keypoint's moves up to so many times the clicks' variance are all taken for misclicks


def with_clicks_judged(fits: list[Fit], meshes: Meshes, bind: int) -> list[Fit]:
    """The vertices stay where they are."""
    anatomy = meshes.anatomy
    clicks, points = (np.array([getattr(fit, name) for fit in fits]) for name in ("clicks", "points"))
    # Each keypoint's moves are compared in the frame of its own bone.
    handles = anatomy.handles
    frames = unit(points @ handles.aims[(handles.anchors == np.arange(clicks.shape[1])[:, None]).argmax(1)].T)
    moves = (points - clicks) / frames
    moves -= moves[bind].copy()
    others = np.delete(moves, bind, 0)
    variance = _click_variance(meshes, clicks, points)

    shared = others.mean(0)
    shared *= (
        (1 - DOUBT * variance / len(others) / (np.abs(shared) ** 2 + 1e-9)).clip(min=0)
        * len(others)
        / len(fits)
    )
    moves -= shared
    # A head turns little and has a short lever, so the regression would learn to damp its turns.
    aiming = [
        k
        for part in anatomy.parts
        if part.kind == "head" and len(part.keypoints) == 2
        for k in part.keypoints
    ]
    variances = np.maximum(
        variance, np.isin(np.arange(len(shared)), aiming) * (LEAST_ERROR * anatomy.size) ** 2
    )
    moves *= (ALLOWANCE * variances / ((np.abs(moves) ** 2).mean(0) + 1e-9)).clip(max=1)
    return [_with_points(fit, row, meshes) for fit, row in zip(fits, clicks + moves * frames, strict=True)]


def _click_variance(meshes: Meshes, clicks: Complex, points: Complex) -> float:
    """In x and y together: by how much less the limbs' bones vary in length as drawn than as clicked."""
    chains = [part.keypoints for part in meshes.anatomy.parts if part.kind in ("limb", "head")]
    bones = [bone for chain in chains for bone in pairwise(chain)]
    if not bones:
        return 0.0
    starts, ends = np.array(bones).T
    clicked, drawn = (np.abs(each[:, ends] - each[:, starts]) for each in (clicks, points))
    errors = clicked - drawn
    covariances = ((errors - errors.mean(0)) * (clicked - clicked.mean(0))).sum(0) / (len(clicks) - 1)
    return max(float(np.mean(np.sort(covariances)[: -(len(bones) // 8) or None])), 0)


def _with_points(fit: Fit, points: Complex, meshes: Meshes) -> Fit:
    vertices, moved = fit.motion(meshes)[0], replace(fit, points=points)
    now, turn = moved.motion(meshes)
    return replace(moved, offsets=fit.offsets + (vertices - now) / turn)
