"""LPIPS, version 0.1 on VGG16."""

from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from safetensors.torch import load_file

from charactergan.core.device import best_device
from charactergan.training.vgg import Vgg


class Lpips:
    def __init__(self) -> None:
        self._device = best_device()
        self._vgg = Vgg(5, self._device)
        self._weights = load_file(Path(__file__).with_name("lpips_weights.safetensors"))

    @torch.inference_mode()
    def __call__(self, ours: np.ndarray, true: np.ndarray) -> float:
        pair = torch.tensor(np.stack([ours, true]), dtype=torch.float32, device=self._device).permute(
            0, 3, 1, 2
        )
        distance = 0.0
        for stage, features in enumerate(self._vgg(pair)):
            a, b = F.normalize(features, dim=1, eps=1e-10)
            distance += float((a - b).square().mean((1, 2)).cpu() @ self._weights[str(stage)])
        return distance
