"""A trained character."""

from dataclasses import dataclass
from functools import cached_property

import torch

from charactergan.model.conditioning import KeypointMaps
from charactergan.model.generator import Generator
from charactergan.model.guide import Guide
from charactergan.model.info import ModelInfo
from charactergan.model.parts import Complex, Parts


@dataclass(frozen=True, eq=False)
class Model:
    info: ModelInfo
    parts: Parts
    drawn: Complex  # [drawing, keypoint], all facing one way and none hidden
    generator: Generator
    guide: Guide | None
    pictures: tuple[bytes, ...]  # the drawings as PNG, where `drawn` has their keypoints

    @property
    def device(self) -> torch.device:
        return next(self.generator.parameters()).device

    @cached_property
    def maps(self) -> KeypointMaps:
        return KeypointMaps(self.info.skeleton, self.info.layers, self.parts.size)
