"""A trained character."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from charactergan.core.palette import Palette
from charactergan.core.plane import Complex, Flags
from charactergan.model.attachments import Attachments
from charactergan.model.info import ModelInfo
from charactergan.puppet.puppet import Puppet
from charactergan.puppet.regression import PoseRegression, hops_to_segments, plain_regression
from charactergan.puppet.segments import Segments


@dataclass(frozen=True, eq=False)
class Model:
    """A puppet draws it, or else a generator."""

    info: ModelInfo
    segments: Segments
    drawn: Complex  # [drawing, keypoint], all facing one way and none hidden
    turned: Flags  # [drawing]: found to face the other way, and flipped for training
    palette: Palette
    pictures: tuple[bytes, ...]  # the drawings as PNG, where `drawn` has their keypoints
    puppet: Puppet | None = None
    weights: dict[str, np.ndarray] = field(default_factory=dict)  # the generator's
    attachments: Attachments = field(default_factory=dict)  # a picture for each state of its switches

    @property
    def size(self) -> float:
        return self.segments.size

    @property
    def part_names(self) -> tuple[str, ...]:
        """A generator has none, and neither has a puppet that was converted from format 2."""
        return self.puppet.part_names if self.puppet else ()

    @cached_property
    def regression(self) -> PoseRegression:
        """For distances from the drawings, which a model with no puppet has too."""
        return plain_regression(
            self.segments, self.drawn, hops_to_segments(self.info.skeleton, self.segments)
        )
