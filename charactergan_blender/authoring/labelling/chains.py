"""Giving a part, such as a cape, a chain of keypoints to bend on."""

from dataclasses import replace

import numpy as np

from charactergan.character.label_warnings import left_right_pairs
from charactergan.character.labels import Labels
from charactergan.core.plane import Complex, as_complex, as_pairs

from .skeleton_edits import with_keypoint, with_layer


def with_chain(labels: Labels, drawing: str, name: str, path: Complex, at_back: bool) -> Labels:
    """NAME-Base, NAME and NAME-Tip along the path, which starts where the part hangs on the body.

    They take the layer of what holds them, or the lowest. The other drawings then lack these three.
    """
    along = np.cumsum([0, *np.abs(np.diff(path))])
    spots = as_pairs(np.interp(np.linspace(0, along[-1], 3), along, path)).round(1)
    parent = _holder(labels, drawing, path[0])
    for keypoint in (f"{name}-Base", name, f"{name}-Tip"):
        labels, parent = with_keypoint(labels, keypoint, parent), parent + 1
        if at_back:
            labels = with_layer(labels, parent, min(labels.skeleton.layers))
    pose, chain = labels.poses[drawing], range(parent - 2, parent + 1)
    points = pose.points.copy()
    points[chain] = spots
    return labels.with_pose(drawing, replace(pose, points=points), labels.unplaced[drawing] - {*chain})


def _holder(labels: Labels, drawing: str, start: complex) -> int:
    """A cape hangs beside a shoulder, but on the trunk. Of a limb, only the end can hold something."""
    skeleton, sided = labels.skeleton, {k for pair in left_right_pairs(labels.skeleton) for k in pair}
    away = np.nan_to_num(np.abs(as_complex(labels.poses[drawing].points) - start), nan=np.inf)
    choices = [k for k in range(len(away)) if k not in sided or skeleton.is_end(k)]
    return min(choices, key=lambda k: away[k] * (3 if k in sided else 1), default=0)
