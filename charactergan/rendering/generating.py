"""Frames from the paper's generator alone."""

from dataclasses import replace

import cv2
import numpy as np
import torch

from charactergan.core.alpha import straight
from charactergan.core.canvas import Canvas, Pixels, union
from charactergan.core.device import best_device, cores_for_torch, to_device
from charactergan.core.plane import Complex, as_pairs
from charactergan.core.pose import Pose
from charactergan.model.model import Model
from charactergan.network.conditioning import KeypointMaps, blob_maps
from charactergan.network.generator import Generator, whole_steps

FAINT = 6  # alpha under this is noise
FIRMING = 0.06  # the generator widens the edge of crisp art; this much steeper, it is as drawn


class Generating:
    def __init__(self, model: Model) -> None:
        config, layers = model.info.generator, model.info.layers
        assert config
        self._model, self._device, self._step = model, best_device(), config.map_step
        self._generator = Generator.holding(config, len(layers), model.weights).to(self._device)
        self._maps = KeypointMaps(model.info.skeleton, layers, model.size)

    @cores_for_torch()
    @torch.inference_mode()
    def draw(self, pose: Pose, points: Complex, layer: int | None) -> tuple[Pixels, Canvas]:
        """`points` stand in for the pose's own: they have none hidden, and are not squashed yet."""
        info, box, step = self._model.info, self._window(points), self._step
        shown = pose.with_points(np.where(pose.hidden[:, None], np.nan, as_pairs(points)))
        blobs = self._maps.blobs(shown, box, step)
        blobs[3:] *= np.repeat([layer in (None, each) for each in info.layers], 3)[:, None]
        maps = blob_maps(to_device(blobs, self._device), box.height // step, box.width // step)
        picture = self._generator(maps[None])[0].permute(1, 2, 0).clamp(0, 1).contiguous().cpu().numpy()
        if pose.squash != (1, 1):
            box = Canvas.around(np.array([(box.left, box.top), (box.right, box.bottom)]) * pose.squash)
            picture = cv2.resize(picture, (box.width, box.height))
        pixels = straight(picture)
        alpha = pixels[..., 3] * np.float32(1)
        pixels[..., 3] = (alpha + FIRMING * info.crisp * (alpha - 127.5)).round().clip(0, 255) * (
            alpha >= FAINT
        )
        return pixels * (pixels[..., 3:] > 0), box

    def _window(self, points: Complex) -> Canvas:
        """Around the pose, as large as the canvas that it trained on."""
        around, canvas = Canvas.around(as_pairs(points)), self._model.info.canvas
        left = around.left + (around.width - canvas.width) // 2
        top = around.top + (around.height - canvas.height) // 2
        box = union([replace(canvas, left=left, top=top), around.grown(round(self._model.size / 6))])
        return replace(whole_steps(box), left=box.left, top=box.top)
