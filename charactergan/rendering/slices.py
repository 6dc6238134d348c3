"""A posed character taken apart by depth, so that other pictures can go on its parts and between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from charactergan.core.alpha import Premultiplied, premultiplied
from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.plane import Complex, Flags, Indices
from charactergan.puppet.puppet import Posed
from charactergan.puppet.surface import Surface
from charactergan.rendering.painter import Painter


@dataclass(frozen=True, eq=False)
class Slices:
    """With no puppet, segments follow their keypoints rigidly and have no pictures."""

    painter: Painter
    points: Complex
    step: int = 0  # for a draft, the pixels between its samples

    @cached_property
    def posed(self) -> Posed | None:
        puppet = self.painter.model.puppet
        return self.painter.posed(puppet, self.points) if puppet else None

    @property
    def layers(self) -> Indices:
        """[segment]"""
        if self.posed:
            return self.posed.layers
        return np.array(self.painter.pose.layers)[self.painter.model.segments.owner]

    @property
    def depths(self) -> Indices:
        """[segment]; more is nearer."""
        return self.posed.depths if self.posed else self.layers * len(self.layers)

    def part_with(self, segment: int) -> Flags:
        """[segment]"""
        return self.painter.model.segments.part == self.painter.model.segments.part[segment]

    def surface(self, segment: int) -> Surface:
        model = self.painter.model
        if model.puppet and self.posed:
            return model.puppet.surface(self.posed, segment)
        placement = model.segments.place(np.array([model.drawn[0], self.points]))
        rest, posed = placement.to_canvas(model.size * np.array([1, 1j, -1, -1j]))[:, segment]
        return Surface(rest, self.painter.seen(posed), model.size)

    def picture(self, shown: Flags, box: Canvas) -> Premultiplied:
        """Of those segments alone. For a draft, `box` counts samples."""
        puppet = self.painter.model.puppet
        assert puppet and self.posed
        return premultiplied(puppet.rasterise(self.posed, self._texture, box, shown, self.step or 1))

    @cached_property
    def _texture(self) -> Pixels:
        puppet = self.painter.model.puppet
        assert puppet and self.posed
        return puppet.atlas if self.step else puppet.texture(self.posed)
