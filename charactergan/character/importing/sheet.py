"""A sheet of drawings on one flat colour or on none, without the lines between its cells."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from charactergan.character.cutting.backdrop import FLAT, contrast_with, has_transparency
from charactergan.character.cutting.masks import Mask, disc, without_holes
from charactergan.character.cutting.paint import BUSY_BACKDROP, find_paint
from charactergan.core.canvas import Canvas, Pixels
from charactergan.errors import CharacterGANError

ALL = 0.97  # of a row, since JPEG and crossings spoil some of it


@dataclass(frozen=True, eq=False)
class Sheet:
    pixels: Pixels
    paint: Mask
    ground: Pixels  # the colour of a bare pixel

    def cell(self, box: Canvas, own: Mask | None = None) -> Pixels | None:
        """None if it is blank. The box may reach beyond the sheet. `own` leaves the neighbours out."""
        inside, whole = box.overlap(Canvas.of(self.pixels)), Canvas.of(self.pixels)
        there = inside.slices_in(whole)
        if not self.paint[there].any():
            return None
        cell = np.tile(self.ground, (box.height, box.width, 1))
        shown = True if own is None else own[there][..., None]
        np.copyto(cell[inside.slices_in(box)], self.pixels[there], where=shown)
        return cell

    @cached_property
    def shades(self) -> NDArray[np.uint8]:
        """Grey levels in which every figure stands out from a black ground."""
        return np.asarray(64 + cv2.cvtColor(self.pixels, cv2.COLOR_RGBA2GRAY) // 2, np.uint8) * self.paint


def sheet_of(path: Path, pixels: Pixels) -> Sheet:
    pixels = _without_lines(_without_gutters(pixels))
    if has_transparency(pixels):
        return Sheet(pixels, pixels[..., 3] > 0, np.zeros(4, np.uint8))
    if not (paint := find_paint(pixels)):
        raise CharacterGANError(f"{path}: {BUSY_BACKDROP}")
    colour = paint.backdrop if paint.backdrop.ndim == 1 else np.median(paint.backdrop[::8, ::8], axis=(0, 1))
    ground = np.append(colour.round(), 255).astype(np.uint8)
    # A cell shows too little of a page, a pattern or a shadow to tell it by, so those go now.
    near = cv2.dilate(without_holes(paint.mask).view(np.uint8), disc(1)) > 0
    kept = near | (paint.is_plain & (paint.contrast < paint.noise))
    if paint.is_plain and np.mean(~kept) < 0.002:  # specks, which each cell's cut-out sees to
        return Sheet(pixels, paint.mask, ground)
    return Sheet(np.where(near[..., None], paint.pixels, ground), paint.mask, ground)


def _without_gutters(pixels: Pixels) -> Pixels:
    """Cells of one colour, with another round and between them: all becomes the cells' colour."""
    gutter = _has_colour(pixels, pixels[0, 0])
    rows, columns = (gutter.mean(axis=axis) > ALL for axis in (1, 0))
    if rows.all() or columns.all() or not (rows.any() or columns.any()):
        return pixels
    cells = ~rows[:, None] & ~columns
    rims = pixels[cells & (cv2.erode(cells.view(np.uint8), disc(1), borderValue=0) == 0)][None]
    colour = np.median(rims[0], axis=0).astype(np.uint8)
    if _has_colour(rims, colour).mean() < 0.7 or _has_colour(colour[None, None], pixels[0, 0]).all():
        return pixels
    return np.where(cells[..., None], pixels, colour)


def _without_lines(pixels: Pixels) -> Pixels:
    """Less thin lines that run past every figure, along a whole row or column."""
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    ground = np.median(rim, axis=0).astype(np.uint8)
    paint = ~_has_colour(pixels, ground)
    left, top, width, height = cv2.boundingRect(paint.view(np.uint8))
    inner, lines = paint[top : top + height, left : left + width], np.zeros_like(paint)
    if not width or inner.mean() > 0.7:
        return pixels
    rows, columns = (_thin(inner.mean(axis=axis) > ALL) for axis in (1, 0))
    rest = inner & ~rows[:, None] & ~columns
    # A spear may be as tall as its row, but then something else is as low or as high.
    rows &= width == paint.shape[1] or not rest[:, [0, -1]].any()
    columns &= height == paint.shape[0] or not rest[[0, -1]].any()
    lines[top : top + height, left : left + width] = rows[:, None] | columns
    return np.where(lines[..., None], ground, pixels) if lines.any() and rest.any() else pixels


def _thin(is_line: Mask) -> Mask:
    runs = np.cumsum(np.diff(is_line, prepend=False) & is_line) * is_line
    return is_line & (np.bincount(runs)[runs] <= max(len(is_line) // 100, 2))


def _has_colour(pixels: Pixels, colour: Pixels) -> Mask:
    if colour[3] == 0:
        return pixels[..., 3] == 0
    return (contrast_with(pixels, colour[:3].astype(np.float32)) < FLAT) & (pixels[..., 3] > 0)
