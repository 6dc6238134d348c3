"""A figure for each seed, which draws itself in any number of poses."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from charactergan.character.templates import MIDDLE, TEMPLATES
from charactergan.core.plane import as_pairs
from charactergan.core.skeleton import Skeleton
from pretraining.characters.animals import bird, quadruped, soft_body
from pretraining.characters.bipeds import biped
from pretraining.characters.painting import Frames, Style, any_style, paint_layer, placed
from pretraining.characters.shapes import Design
from pretraining.truth import TrueDrawing

KINDS = {biped: 0.76, quadruped: 0.14, bird: 0.07, soft_body: 0.03}
MEASURING_SCALE = 80
PIXEL_ART_SIZE = 40


@dataclass(frozen=True, eq=False)
class Figure:
    seed: int
    design: Design
    style: Style

    @cached_property
    def skeleton(self) -> Skeleton:
        """The template's, and the keypoints of a tail, a cape or a sword."""
        template = TEMPLATES[self.design.template].skeleton
        names, bones, layers = list(template.keypoints), list(template.bones), list(template.layers)
        for chain in self.design.chains:
            for start, end in pairwise(chain):
                bones.append((names.index(start), len(names)))
                names.append(end)
                layers.append(layers[names.index(start)] if len(chain) == 2 else MIDDLE - 1)
        return Skeleton(tuple(names), tuple(bones), tuple(layers), (("",),) * len(names))

    def drawing(self, number: int, boldness: float, size: float) -> TrueDrawing:
        """On a canvas that just holds it. `boldness` is 0 for standing and 1 for far poses.

        `size` is the square root of its area when it stands, in pixels. Pixel art is enlarged towards that.
        """
        if not self.style.is_pixel_art:
            return self._drawn(number, boldness, size / self._size, 2, 1)
        return self._drawn(
            number, boldness, PIXEL_ART_SIZE / self._size, 1, max(round(size / PIXEL_ART_SIZE), 1)
        )

    @cached_property
    def _size(self) -> float:
        return (
            float(np.sqrt(self._drawn(0, 0, MEASURING_SCALE, 1, 1).picture[..., 3].sum())) / MEASURING_SCALE
        )

    def _frames(self, number: int, boldness: float, scale: float) -> Frames:
        random, frames = np.random.default_rng([self.seed, number]), Frames()
        for name, bone in self.design.bones.items():
            joint, turn = frames[bone.parent] if bone.parent else (0, scale)
            angle = bone.standing + boldness * random.uniform(*bone.swing)
            frames[name] = joint + turn * bone.joint, turn * np.exp(1j * angle)
        return frames

    def _drawn(self, number: int, boldness: float, scale: float, step: int, enlargement: int) -> TrueDrawing:
        frames, style = self._frames(number, boldness, scale * step), self.style
        stack = sorted((layer for layer in self.design.layers if layer[2]), key=lambda layer: layer[0])
        shapes = [shape for *_, pieces in stack for piece in pieces for shape in piece.shapes]
        spots = as_pairs(np.concatenate([placed(shape, frames) for shape in shapes]))
        margin = (style.ink_width * scale + 3) * step
        corner = complex(*spots.min(0) - margin)
        width, height = ((np.ptp(spots, axis=0) + 2 * margin) / step).astype(int)
        frames = {name: (joint - corner, turn) for name, (joint, turn) in frames.items()}
        styles = [style, replace(style, ink_width=0)] if style.outer_only and style.ink_width else [style]
        layers = [
            (part, paint_layer(pieces, frames, each, (height, width), step))
            for each in styles
            for _, part, pieces in stack
        ]
        if enlargement > 1:
            layers = [(part, layer.repeat(enlargement, 0).repeat(enlargement, 1)) for part, layer in layers]
        points = {name: complex(joint) / step * enlargement for name, (joint, _) in frames.items()}
        return TrueDrawing.of_layers(self.design.template, points, layers)


def generated_figure(seed: int) -> Figure:
    random = np.random.default_rng(seed)
    kind = list(KINDS)[random.choice(len(KINDS), p=list(KINDS.values()))]
    return Figure(seed, kind(random), any_style(random))
