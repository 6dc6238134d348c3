"""A trained character."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray

from charactergan.core.plane import Complex
from charactergan.model.attachments import Attachments
from charactergan.model.guide import Guide
from charactergan.model.info import ModelInfo
from charactergan.model.likeness import Likeness, hops_to_parts, plain_likeness
from charactergan.model.parts import Parts
from charactergan.network.conditioning import KeypointMaps
from charactergan.network.generator import Generator


@dataclass(frozen=True, eq=False)
class Model:
    info: ModelInfo
    parts: Parts
    drawn: Complex  # [drawing, keypoint], all facing one way and none hidden
    turned: NDArray[np.bool_]  # [drawing]: found to face the other way, and flipped for training
    palette: NDArray[np.uint8]  # [colour, 3] of pixel art; otherwise empty
    generator: Generator
    guide: Guide | None
    pictures: tuple[bytes, ...]  # the drawings as PNG, where `drawn` has their keypoints
    attachments: Attachments = field(default_factory=dict)  # a picture for each state of its switches

    @property
    def device(self) -> torch.device:
        return next(self.generator.parameters()).device

    @cached_property
    def likeness(self) -> Likeness:
        """For distances from the drawings, which a model with no guide has too."""
        return plain_likeness(self.parts, self.drawn, hops_to_parts(self.info.skeleton, self.parts))

    @cached_property
    def maps(self) -> KeypointMaps:
        return KeypointMaps(self.info.skeleton, self.info.layers, self.parts.size)
