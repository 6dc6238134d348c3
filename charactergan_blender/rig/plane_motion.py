"""A plane's keyed changes of scale and height, as part of the poses that are exported."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from bpy.types import Scene

from charactergan.core.limits import MIN_SCALE
from charactergan.core.pose import Pose

from ..scene.characters import Character
from ..scene.space import PIXELS_PER_UNIT
from .keyframes import animated_paths
from .reading import factors
from .sampling import stepping

MOVING = {"location", "scale", "delta_location", "delta_scale"}


def with_plane_motion(character: Character, scene: Scene, frames: range, poses: Sequence[Pose]) -> list[Pose]:
    """Where the plane stands as the clip starts is left out, and so is any travel to the side."""
    plane = character.plane
    if not MOVING & animated_paths(plane):
        return list(poses)
    scales, places, ups = [], [], []
    with stepping(character, scene, frames) as depsgraphs:
        for seen in map(plane.evaluated_get, depsgraphs):
            scales.append((seen.scale * seen.delta_scale).xz[:])
            places.append((seen.location + seen.delta_location)[:])
            ups.append(seen.matrix_basis.col[2].xyz.normalized()[:])
    usual = _usual_frame(np.abs(scales))
    standing = np.where(np.abs(scales[usual]) > 0, scales[usual], 1)
    heights = (np.array(places) - places[0]) @ ups[usual] / abs(standing[1]) * PIXELS_PER_UNIT
    origin = tuple(character.settings.origin)
    return [
        _moved(pose, scale / standing, height, origin)
        for pose, scale, height in zip(poses, np.array(scales), heights, strict=True)
    ]


def _usual_frame(scales: np.ndarray) -> int:
    """The first, unless the clip starts squashed, like a landing, or starts from nothing."""
    first, last = np.maximum(scales[[0, -1]], 1e-9)
    distortions = np.abs(np.log([first[0] / first[1], last[0] / last[1]])).round(3)
    return -1 if distortions[1] < distortions[0] or (first < MIN_SCALE * last).any() else 0


def _moved(pose: Pose, scale: np.ndarray, height: float, origin: tuple[float, float]) -> Pose:
    squash = factors(*(np.abs(scale) * pose.squash).tolist())
    width, tall = np.divide(squash, pose.squash)
    pose = pose.squashed(width, tall, origin)
    pose = pose.flipped(origin[0]) if scale[0] < 0 else pose
    return replace(pose, points=(pose.points - (0, height)).round(2) + 0.0, squash=squash)
