"""VGG16's features, for the perceptual loss and for LPIPS."""

import torch
import torch.nn.functional as F
from safetensors import safe_open
from torch import Tensor

from charactergan.core.downloads import VGG

_STAGES = (0, 2), (5, 7), (10, 12, 14), (17, 19, 21), (24, 26, 28)  # the convolutions' numbers in the file


class Vgg:
    def __init__(self, stages: int, device: torch.device) -> None:
        with safe_open(VGG.fetched(), "pt") as file:
            self._stages = [
                [
                    (
                        file.get_tensor(f"features.{n}.weight").to(device, memory_format=torch.channels_last),
                        file.get_tensor(f"features.{n}.bias").to(device),
                    )
                    for n in stage
                ]
                for stage in _STAGES[:stages]
            ]
        self._mean = torch.tensor([0.485, 0.456, 0.406], device=device)[:, None, None]
        self._spread = torch.tensor([0.229, 0.224, 0.225], device=device)[:, None, None]

    def __call__(self, pictures: Tensor) -> list[Tensor]:
        """Each stage's last activations, of RGB [batch, 3, height, width] in 0..1."""
        features = ((pictures - self._mean) / self._spread).contiguous(memory_format=torch.channels_last)
        results: list[Tensor] = []
        for stage in self._stages:
            if results:
                features = F.max_pool2d(features, 2)
            for weight, bias in stage:
                features = F.conv2d(features, weight, bias, padding=1).relu_()
            results.append(features)
        return results
