"""Turning vector art into pixels, in a style: outlined or not, flat, shaded, textured or pixel art."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from charactergan.core.alpha import Premultiplied
from charactergan.core.masks import distance_to
from charactergan.core.plane import Complex, Flags, as_pairs
from pretraining.characters.shapes import Colour, Piece, Shape

Frames = dict[str, tuple[complex, complex]]  # by bone: its joint, and its turn times the scale, in samples
SUBPIXEL_BITS = 4
GRAIN_SIDE = 128


@dataclass(frozen=True, eq=False)
class Style:
    ink_width: float  # in the art's lengths
    ink: Colour
    ink_tint: float  # the share of the paint in the ink
    outer_only: bool  # ink goes around the figure, and not between its parts
    rim_shadow: float  # how much darker the side away from the light is
    roundness: float  # how much darker all edges are, smoothly
    grain: np.ndarray | None  # a factor, on each bone
    is_pixel_art: bool


def any_style(random: Generator) -> Style:
    grain = None
    if random.random() < 0.25:
        noise = [cv2.GaussianBlur(random.normal(size=(GRAIN_SIDE,) * 2), (0, 0), blur) for blur in (0.8, 6)]
        grain = np.float32(1) + sum(each / each.std() * random.uniform(0.01, 0.08) for each in noise)
    return Style(
        random.uniform(0.003, 0.011) * (random.random() < 0.65),
        random.random(3) * random.choice([0, 0.2]),
        random.choice([0, 0, random.uniform(0.3, 0.7)]),
        random.random() < 0.2,
        random.uniform(0.08, 0.35) * (random.random() < 0.4),
        random.uniform(0.1, 0.6) * (random.random() < 0.35),
        None if grain is None else np.asarray(grain, np.float32),
        random.random() < 0.08,
    )


def placed(shape: Shape, frames: Frames) -> Complex:
    joint, turn = frames[shape.bone]
    return joint + turn * shape.outline


def paint_layer(
    pieces: list[Piece], frames: Frames, style: Style, shape: tuple[int, int], step: int
) -> Premultiplied:
    """`frames` count `step` samples to a pixel of `shape`."""
    layer = np.zeros((shape[0] * step, shape[1] * step, 4), np.uint8)
    for piece in pieces:
        joint, turn = frames[piece.shapes[0].bone]
        ink_width = max(style.ink_width * abs(turn), 1) if style.ink_width else 0
        spots = as_pairs(np.concatenate([placed(each, frames) for each in piece.shapes]))
        low = (spots.min(0) - ink_width - 2).astype(int).clip(min=0)
        high = (spots.max(0) + ink_width + 3).astype(int)
        window, corner = layer[low[1] : high[1], low[0] : high[0]], complex(*low)
        colours, mask = _filled(piece, frames, corner, window.shape[:2])
        colours = _shaded(colours, mask, style, joint - corner, turn)
        if ink_width:
            line = ~mask & (distance_to(mask) <= ink_width)
            rows, columns = np.nonzero(line)
            line[line] = np.abs(columns + 1j * rows + corner - joint) >= piece.open_within * abs(turn)
            paint = piece.shapes[0].colour * style.ink_tint
            window[line] = (*((style.ink * (1 - style.ink_tint) + paint) * 255), 255)
        cv2.copyTo(cv2.cvtColor(colours, cv2.COLOR_RGB2RGBA), mask.view(np.uint8), window)
    return cv2.resize(layer, shape[::-1], interpolation=cv2.INTER_AREA) * np.float32(1 / 255)


def _filled(piece: Piece, frames: Frames, corner: complex, size: tuple[int, ...]) -> tuple[np.ndarray, Flags]:
    """A mark stays within the shapes on its own bone."""
    colours, mask = np.zeros((*size, 3), np.uint8), np.zeros(size, np.uint8)

    def polygon(shape: Shape) -> list[np.ndarray]:
        return [(as_pairs(placed(shape, frames) - corner - 0.5 - 0.5j) * 2**SUBPIXEL_BITS).astype(np.int32)]

    for bone in dict.fromkeys(shape.bone for shape in piece.shapes):
        own, paint = np.zeros_like(mask), np.zeros_like(colours)
        for shape in (each for each in piece.shapes if each.bone == bone):
            cv2.fillPoly(own, polygon(shape), 1, shift=SUBPIXEL_BITS)
        for shape in (each for each in piece.shapes + piece.marks if each.bone == bone):
            cv2.fillPoly(paint, polygon(shape), (shape.colour * 255).tolist(), shift=SUBPIXEL_BITS)
        cv2.copyTo(paint, own, colours)
        mask |= own
    return colours, mask > 0


def _shaded(colours: np.ndarray, mask: Flags, style: Style, joint: complex, turn: complex) -> np.ndarray:
    if not (style.rim_shadow or style.roundness or style.grain is not None):
        return colours
    depths, light, size = distance_to(~mask), np.ones(mask.shape, np.float32), mask.shape[::-1]
    deepest = float(depths.max()) + 1
    if style.rim_shadow:
        towards = turn / abs(turn) * (0.45 - 0.3j) * deepest
        lit = cv2.warpAffine(
            mask.view(np.uint8), np.array([[1, 0, towards.real], [0, 1, towards.imag]]), size
        )
        light[lit == 0] = 1 - style.rim_shadow
    light *= 1 - style.roundness * (1 - depths / deepest) ** 2
    if style.grain is not None:
        turn /= 2 * GRAIN_SIDE
        placing = np.array([[turn.real, -turn.imag, joint.real], [turn.imag, turn.real, joint.imag]])
        light *= cv2.warpAffine(style.grain, placing, size, borderMode=cv2.BORDER_REFLECT)
    return cv2.convertScaleAbs(colours * light[..., None])
