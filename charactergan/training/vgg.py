"""VGG16's features, for the perceptual loss and for LPIPS."""

from pathlib import Path

import torch
import torch.nn.functional as F
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from safetensors import safe_open
from torch import Tensor

from charactergan.errors import CharacterGANError

_SOURCE = "timm/vgg16.tv_in1k", "model.safetensors"
_STAGES = (0, 2), (5, 7), (10, 12, 14), (17, 19, 21), (24, 26, 28)  # the convolutions' numbers in the file


def cached_vgg_weights() -> Path | None:
    found = try_to_load_from_cache(*_SOURCE)
    return Path(found) if isinstance(found, str) else None


def vgg_weights() -> Path:
    """Downloads them the first time."""
    try:
        return cached_vgg_weights() or Path(hf_hub_download(*_SOURCE))
    except Exception as error:  # the hub's client raises those of whichever HTTP library it has
        raise CharacterGANError(
            f"This needs the VGG16 weights ({_SOURCE[0]} on huggingface.co, 553 MB, once), "
            f"and they could not be downloaded: {error}"
        ) from error


class Vgg:
    def __init__(self, stages: int, device: torch.device) -> None:
        with safe_open(vgg_weights(), "pt") as file:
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
