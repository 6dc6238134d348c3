"""The posed guide taken apart by depth, so that other pictures can go between its parts."""

from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np
import torch
from numpy.typing import NDArray

from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.plane import Complex
from charactergan.model.blocks import Blocks, block_side
from charactergan.model.guide import Guide, Posed
from charactergan.model.model import Model
from charactergan.model.parts import Indices
from charactergan.model.warp import BEND_GRID, Warp, affine_of
from charactergan.rendering.painter import Painter

Ink = NDArray[np.float32]  # [height, width, 4], premultiplied, 0 to 1


def as_ink(pixels: Pixels) -> Ink:
    ink = pixels * np.float32(1 / 255)
    ink[..., :3] *= ink[..., 3:]
    return ink


def as_straight(ink: Ink) -> Pixels:
    alpha = ink[..., 3:]
    straight = np.concatenate([ink[..., :3] / np.maximum(alpha, 1e-6), alpha], -1) * (alpha >= 0.5 / 255)
    return np.asarray(cv2.convertScaleAbs(straight, alpha=255), np.uint8)


def stacked(back: Ink, others: Iterable[Ink]) -> Ink:
    for front in others:
        back = front + back * (1 - front[..., 3:])
    return back


def posed_parts(painter: Painter, points: Complex) -> tuple[Posed, Indices]:
    """And each part's depth; more is nearer. With no guide, parts follow their keypoints without bending."""
    model, count = painter.model, len(painter.model.parts)
    if model.guide:
        posed = painter.posed(model.guide, points)
        return posed, model.guide.looks.depths(posed.layers)
    reach = torch.tensor([[0.0, 0, 1, 1]]).expand(count, 4)
    affine = affine_of(model.parts.place(points))[None].float()
    warp = Warp(affine, torch.zeros(1, count, 2, BEND_GRID, BEND_GRID), reach)
    layers = np.array(painter.pose.layers)[model.parts.owner]
    return Posed(warp, np.zeros(count, int), layers, model.likeness.distances(points)), layers * count


def warp_of(posed: Posed, part: int) -> Warp:
    warp, one = posed.warp, slice(part, part + 1)
    return Warp(warp.affine[:, one], warp.bends[:, one], warp.reach[one])


def owned_like(model: Model, part: int) -> NDArray[np.bool_]:
    """[part]: a hand or a head is shared between a bone and the tip beyond it."""
    return model.parts.owner == model.parts.owner[part]


def sliced(
    guide: Guide, posed: Posed, slices: Indices, box: Canvas, step: int = 1, detailed: bool = True
) -> list[Ink]:
    """A picture for each number in `slices` [part], from 0 on; the parts of one must share a layer.

    `box` counts samples that are `step` pixels apart.
    """
    side = block_side(guide.parts.size / step)
    window = box.snapped(side)
    grid = Blocks.over(window, side, step)
    blocks = guide.draw(replace(posed, layers=slices), grid, range(slices.max() + 1), detailed)
    pictures = grid.join(blocks).permute(0, 2, 3, 1)[:, *box.slices_in(window)]
    return list(pictures.clamp(0, 1).cpu().numpy())
