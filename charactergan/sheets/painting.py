"""The pixels of a page."""

import cv2
import numpy as np

from charactergan.core.canvas import Canvas, Pixels
from charactergan.sheets.channels import Channel
from charactergan.sheets.layout import Page
from charactergan.sheets.settings import SheetSettings
from charactergan.sheets.skins import Skin

BLEED = 4  # pixels: enough for bilinear filtering and two mipmap levels


def paint(page: Page, settings: SheetSettings, version: Channel | Skin | None = None) -> Pixels:
    channel = version if isinstance(version, Channel) else None
    pixels = np.zeros((page.height, page.width, 4), np.uint8)
    if channel:
        pixels[..., :3] = channel.empty
    whole, border = Canvas(0, 0, page.width, page.height), settings.border
    for sprite, part, rect in page.contents:
        cell = sprite.on(part, version)
        if channel:
            cell[cell[..., 3] == 0, :3] = channel.empty
        if settings.bleed or channel:
            _bleed(cell[sprite.box.grown(BLEED).overlap(part).slices_in(part)])
        extruded = cv2.copyMakeBorder(cell, border, border, border, border, cv2.BORDER_REPLICATE)
        pixels[rect.grown(border).slices_in(whole)] = extruded
    return pixels[..., :3] if channel else pixels


def _bleed(pixels: Pixels) -> None:
    """Give the transparent pixels beside the outline the mean colour of the visible ones around them."""
    window = (2 * BLEED + 1,) * 2
    weighted = cv2.cvtColor(pixels, cv2.COLOR_RGBA2mRGBA)
    sums = cv2.boxFilter(weighted, cv2.CV_16U, window, normalize=False, borderType=cv2.BORDER_CONSTANT)
    rows, columns = np.nonzero((sums[..., 3] > 0) & (pixels[..., 3] == 0))
    around = sums[rows, columns].astype(np.float32)
    pixels[rows, columns, :3] = np.rint(around[:, :3] * 255 / around[:, 3:])
