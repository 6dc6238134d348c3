"""The pixels of a pose exactly as it is, by the puppet or by the generator."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.plane import Complex, Floats, as_pairs, scaled
from charactergan.core.pose import Pose, nearest_layers
from charactergan.model.model import Model
from charactergan.puppet.puppet import Posed, Puppet
from charactergan.rendering.invisible_parts import without_parts

if TYPE_CHECKING:
    from charactergan.rendering.generating import Generating


@dataclass(frozen=True, eq=False)
class Painting:
    pixels: Pixels
    box: Canvas
    distances: Floats  # [segment, drawing], see `PoseRegression`


@dataclass(frozen=True, eq=False)
class Painter:
    """Paints one pose's states, layers and transforms at any keypoints, which are not squashed yet."""

    model: Model
    pose: Pose
    turned: bool  # see `Model.turned`
    generating: "Generating | None"
    invisible: tuple[int, ...] = ()  # parts

    def posed(self, puppet: Puppet, points: Complex) -> Posed:
        return without_parts(self.model, puppet.deform(points, self.pose, self.turned), self.invisible)

    def seen(self, points: Complex) -> Complex:
        return scaled(points, self.pose.squash)

    def shown(self, points: Complex) -> Pose:
        return self.pose.with_points(np.where(self.pose.hidden[:, None], np.nan, as_pairs(self.seen(points))))

    def paint(self, points: Complex, layer: int | None = None) -> Painting:
        model, puppet, layers = self.model, self.model.puppet, self.model.info.layers
        if puppet is None:
            assert self.generating
            pixels, box = self.generating.draw(self.pose, points, layer)
            return Painting(pixels, box, model.regression.distances(points))
        posed = self.posed(puppet, points)
        shown = None if layer is None else nearest_layers(layers, posed.layers) == layers.index(layer)
        return Painting(
            puppet.rasterise(posed, puppet.texture(posed), posed.box, shown), posed.box, posed.distances
        )
