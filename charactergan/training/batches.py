"""What the networks train on: augmented windows onto the drawings, with their keypoints."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from charactergan.core.alpha import premultiplied
from charactergan.core.canvas import Canvas
from charactergan.core.device import to_device
from charactergan.model.model import Model
from charactergan.network.augmentation import Augmentation
from charactergan.network.conditioning import KeypointMaps, blob_maps
from charactergan.network.generator import whole_steps
from charactergan.puppet.fit.examples import Examples
from charactergan.training.settings import Preset


@dataclass(frozen=True, eq=False)
class Batch:
    maps: Tensor  # [batch, layer, 3, ...]
    drawings: Tensor  # [batch, 4, height, width], premultiplied


class Batches:
    def __init__(
        self,
        model: Model,
        examples: Examples,
        preset: Preset,
        random: np.random.Generator,
        device: torch.device,
    ) -> None:
        self._poses, self._preset, self._random, self._device = examples.poses, preset, random, device
        self._maps = KeypointMaps(model.info.skeleton, model.info.layers, model.size)
        self._window = (
            Canvas(0, 0, preset.crop, preset.crop) if preset.crop else whole_steps(model.info.canvas)
        )
        self._box = Canvas.of(examples.pictures[0])
        self._pictures = [
            to_device(premultiplied(each), device).permute(2, 0, 1) for each in examples.pictures
        ]
        # [n, 2] for each drawing: places on the character.
        self._painted = [
            np.argwhere(p[::2, ::2, 3] >= p[::2, ::2, 3].max())[:, ::-1] * 2 for p in examples.pictures
        ]

    def next(self) -> Batch:
        window, step = self._window, self._preset.generator.map_step
        blobs, pictures = [], []
        for drawing in self._random.integers(len(self._poses), size=self._preset.batch):
            augmentation, pose = (
                Augmentation.random(self._placed_window(drawing), self._random),
                self._poses[drawing],
            )
            blobs.append(
                self._maps.blobs(pose.with_points(augmentation.of_points(pose.points)), window, step)
            )
            pictures.append(augmentation.of_pictures(self._pictures[drawing], self._box))
        maps = blob_maps(
            to_device(np.stack(blobs), self._device), window.height // step, window.width // step
        )
        return Batch(maps, torch.stack(pictures))

    def _placed_window(self, drawing: int) -> Canvas:
        sides, painted = np.array([self._window.width, self._window.height]), self._painted[drawing]
        if self._preset.crop:
            centre = painted[self._random.integers(len(painted))]
        else:
            centre = (painted.min(0) + painted.max(0)) / 2
        left, top = (centre + sides * self._random.uniform(-0.65, -0.35, 2)).astype(int).tolist()
        return replace(self._window, left=left, top=top)
