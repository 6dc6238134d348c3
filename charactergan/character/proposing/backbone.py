"""DINOv2-small's features of a figure (Oquab et al. 2023). Only the patches that touch the figure are run."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from safetensors.torch import load_file
from torch import Tensor

from charactergan.core.canvas import Pixels
from charactergan.core.downloads import DINO

PATCH, WIDTH, HEADS = 14, 384, 6
DEPTHS = (6, 11)  # the blocks after which features are taken
FEATURES = WIDTH * len(DEPTHS)
PATCHES_A_SIZE, MOST_PATCHES_A_SIDE = 11, 40
MEAN, SPREAD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
BACKDROP = 0.75


@dataclass(frozen=True, eq=False)
class Patches:
    features: Tensor  # [patch, FEATURES]
    places: Tensor  # [patch, 2]: of their middles from `centre`, in sizes
    centre: complex  # of the figure's area, in the drawing's pixels
    size: float


def patches_of(pixels: Pixels, zoom: float = 1, dtype: torch.dtype = torch.float32) -> Patches:
    """Of a cut-out drawing that is not blank."""
    left, top, width, height = cv2.boundingRect((pixels[..., 3] > 25).view(np.uint8))
    picture = cv2.cvtColor(pixels[top : top + height, left : left + width], cv2.COLOR_RGBA2mRGBA)
    moments = cv2.moments(picture[..., 3])
    size = float(np.sqrt(moments["m00"] / 255))
    centre = complex(moments["m10"], moments["m01"]) / moments["m00"] + 0.5 + 0.5j
    scale = zoom * PATCH * min(PATCHES_A_SIZE / size, MOST_PATCHES_A_SIDE / max(width, height))
    box = np.maximum(np.rint(np.array([width, height]) * scale), 1).astype(int)
    picture = cv2.resize(picture, box, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)

    columns, rows = box // PATCH + 2
    corner = (np.array([columns, rows]) * PATCH - box) // 2
    padded = np.zeros((rows * PATCH, columns * PATCH, 4), np.uint8)
    padded[corner[1] : corner[1] + box[1], corner[0] : corner[0] + box[0]] = picture
    tiles = padded.reshape(rows, PATCH, columns, PATCH, 4).transpose(0, 2, 4, 1, 3)
    covered = tiles[:, :, 3].any((2, 3))
    rgba, cells = tiles[covered] / np.float32(255), np.argwhere(covered)[:, ::-1] + 0.5
    colours = (rgba[:, :3] + BACKDROP * (1 - rgba[:, 3:]) - MEAN[:, None, None]) / SPREAD[:, None, None]
    in_square = (2 * cells - (columns, rows)) / (max(columns, rows) + 1)
    features = _features(torch.tensor(colours, dtype=dtype), torch.tensor(in_square).float())
    places = ((cells * PATCH - corner) * (width, height) / box - (centre.real, centre.imag)) / size
    return Patches(features, torch.tensor(places).float(), centre + complex(left, top), size)


@cache
def _weights(dtype: torch.dtype) -> dict[str, Tensor]:
    return {
        name: tensor if "position" in name else tensor.to(dtype)
        for name, tensor in load_file(DINO.fetched()).items()
    }


@torch.no_grad()
def _features(colours: Tensor, places: Tensor) -> Tensor:
    """Of patches [patch, 3, PATCH, PATCH] at places from -1 to 1."""
    weights = _weights(colours.dtype)

    def linear(name: str, values: Tensor) -> Tensor:
        return F.linear(values, weights[f"{name}.weight"].flatten(1), weights[f"{name}.bias"])

    def norm(name: str, values: Tensor) -> Tensor:
        return F.layer_norm(values, [WIDTH], weights[f"{name}.weight"], weights[f"{name}.bias"], 1e-6)

    positions = weights["embeddings.position_embeddings"][0]
    grid = positions[1:].T.unflatten(1, (37, 37))[None]
    sampled = F.grid_sample(grid, places[None, None], align_corners=False, padding_mode="border")[0, :, 0].T
    embedded = linear("embeddings.patch_embeddings.projection", colours.flatten(1)) + sampled
    tokens = torch.cat([weights["embeddings.cls_token"][0] + positions[:1], embedded]).to(colours.dtype)
    taken = []
    for depth in range(max(DEPTHS)):
        block = f"encoder.layer.{depth}"
        normed = norm(f"{block}.norm1", tokens)
        query, key, value = (
            linear(f"{block}.attention.attention.{name}", normed).unflatten(1, (HEADS, -1)).transpose(0, 1)
            for name in ("query", "key", "value")
        )
        mixed = F.scaled_dot_product_attention(query[None], key[None], value[None])[0].transpose(0, 1)
        mixed = linear(f"{block}.attention.output.dense", mixed.flatten(1))
        tokens = tokens + mixed * weights[f"{block}.layer_scale1.lambda1"]
        hidden = F.gelu(linear(f"{block}.mlp.fc1", norm(f"{block}.norm2", tokens)))
        tokens = tokens + linear(f"{block}.mlp.fc2", hidden) * weights[f"{block}.layer_scale2.lambda1"]
        if depth + 1 in DEPTHS:
            taken.append(F.layer_norm(tokens[1:], [WIDTH]))
    return torch.cat(taken, 1)
