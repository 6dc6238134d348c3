"""The figures that pictures are judged by. Both pictures go on white, in 8 bits, on the whole canvas."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from safetensors.torch import load_file

from charactergan.core.canvas import Pixels
from charactergan.training.vgg import Vgg


@dataclass(frozen=True)
class Figures:
    psnr: float
    lpips: float
    sharpness: float  # 1 is as sharp as the true picture
    haze: float  # half-transparent pixels away from any edge, per solid pixel


def mean_figures(figures: Iterable[Figures]) -> Figures:
    return Figures(*np.mean([astuple(each) for each in figures], axis=0).tolist())


def on_white(pixels: Pixels) -> np.ndarray:
    """[height, width, 3] in 0..1, in steps of 1/255."""
    alpha = pixels[..., 3:] / np.float32(255)
    return np.round(pixels[..., :3] * alpha + 255 * (1 - alpha)) / 255


def psnr(ours: np.ndarray, true: np.ndarray) -> float:
    return float(-10 * np.log10(max(np.mean((ours - true) ** 2), 1e-10)))


def sharpness(ours: np.ndarray, true: np.ndarray) -> float:
    energies = [sum((np.diff(picture, axis=axis) ** 2).sum() for axis in (0, 1)) for picture in (ours, true)]
    return float(np.sqrt(energies[0] / max(energies[1], 1e-10)))


def haze(pixels: Pixels) -> float:
    alpha = pixels[..., 3] / 255
    solid = alpha >= 0.9
    away = cv2.distanceTransform((~solid).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE) > 2
    return float((away & (alpha > 0.1)).sum() / max(solid.sum(), 1))


class Metrics:
    def __init__(self, device: torch.device) -> None:
        self._device = device
        self._vgg = Vgg(5, device)
        self._weights = load_file(Path(__file__).with_name("lpips_weights.safetensors"))

    @torch.inference_mode()
    def lpips(self, ours: np.ndarray, true: np.ndarray) -> float:
        pair = torch.tensor(np.stack([ours, true]), dtype=torch.float32, device=self._device).permute(
            0, 3, 1, 2
        )
        distance = 0.0
        for stage, features in enumerate(self._vgg(pair)):
            a, b = F.normalize(features, dim=1, eps=1e-10)
            distance += float((a - b).square().mean((1, 2)).cpu() @ self._weights[str(stage)])
        return distance

    def figures(self, ours: Pixels, true: Pixels) -> Figures:
        pair = on_white(ours), on_white(true)
        return Figures(psnr(*pair), self.lpips(*pair), sharpness(*pair), haze(ours))
