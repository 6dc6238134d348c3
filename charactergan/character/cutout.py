"""Cutting a drawing out of the flat colour that it was drawn on."""

import cv2
import numpy as np

from charactergan.character.canvas import Pixels


def find_backdrop(pixels: Pixels) -> tuple[int, int, int] | None:
    if pixels[..., 3].min() < 255:
        return None
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    red, green, blue, _ = np.median(border, axis=0).astype(int).tolist()
    return red, green, blue


def cut_out(pixels: Pixels, backdrop: tuple[int, int, int]) -> Pixels:
    paper = np.abs(pixels[..., :3].astype(int) - backdrop).max(axis=2) < 24
    _, regions = cv2.connectedComponents(
        np.pad(paper, 1, constant_values=True).astype(np.uint8), connectivity=4
    )
    return np.dstack([pixels[..., :3], np.uint8(255) * (regions != regions[0, 0])[1:-1, 1:-1]])
