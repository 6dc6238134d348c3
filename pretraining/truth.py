"""A drawing with all that is known about it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from charactergan.core.alpha import Premultiplied, stacked, straight
from charactergan.core.canvas import Pixels
from charactergan.core.plane import Indices, as_pairs
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton

TRUNK = "Trunk"
BEHIND = "Behind"  # what hangs behind the body and has no keypoint


@dataclass(frozen=True, eq=False)
class TrueDrawing:
    """A figure that is seen from the side faces right."""

    template: str  # a key of `TEMPLATES`
    points: dict[str, complex]  # at least the template's keypoints, in pixels
    # Each part whole, on the drawing's canvas, by a keypoint that stands for it, `TRUNK` or `BEHIND`.
    parts: dict[str, Premultiplied]
    owners: Indices  # [height, width]: which of `parts` shows, or -1
    picture: Premultiplied

    @classmethod
    def of_layers(
        cls, template: str, points: dict[str, complex], layers: list[tuple[str, Premultiplied]]
    ) -> "TrueDrawing":
        """`layers` go from back to front, and a part may have several."""
        parts = dict[str, Premultiplied]()
        owners = np.full(layers[0][1].shape[:2], -1)
        for name, layer in layers:
            parts[name] = stacked(parts[name], [layer]) if name in parts else layer
            owners[layer[..., 3] > np.where(owners < 0, 0.01, 0.5)] = list(parts).index(name)
        return cls(template, points, parts, owners, stacked(layers[0][1], (layer for _, layer in layers[1:])))

    @cached_property
    def pixels(self) -> Pixels:
        return straight(self.picture)

    def pose(self, skeleton: Skeleton) -> Pose:
        return Pose.of(skeleton, as_pairs(np.array([self.points[name] for name in skeleton.keypoints])))
