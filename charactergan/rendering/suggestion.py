"""Which pose of an animation is most worth drawing next."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError
from charactergan.rendering.renderer import Renderer

MOST_CANDIDATES = 300


@dataclass(frozen=True)
class Suggestion:
    name: str
    gain: float  # the share of all poses' distance from the drawings that drawing this one takes away


def pose_to_draw(renderer: Renderer, poses: Mapping[str, Pose]) -> Suggestion:
    """Not simply the farthest pose: one that brings many others near a drawing is worth more."""
    names = [name for name, pose in poses.items() if not pose.hidden.all()]
    if not names:
        raise CharacterGANError("There is no pose to choose from.")
    points = np.array([renderer.upright(poses[name])[1] for name in names])
    step = -(-len(names) // MOST_CANDIDATES)
    drawn, candidates = renderer.model.regression, replace(renderer.model.regression, drawn=points[::step])
    before, after = 0.0, np.zeros(len(candidates.drawn))
    for pose in points:
        now = drawn.distances(pose).min(1, keepdims=True)
        before += now.sum()
        after += np.minimum(now, candidates.distances(pose)).sum(0)
    return Suggestion(names[step * after.argmin()], float((before - after.min()) / max(before, 1e-6)))
