"""Where a pose puts its patches and props, and at which depth."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from charactergan.core.canvas import Canvas
from charactergan.core.plane import Complex, as_pairs, unit
from charactergan.core.skeleton import Skeleton
from charactergan.core.switches import Choice
from charactergan.model.attachments import NONE, Attachment, Patch, Rigid, anchors_over
from charactergan.model.guide import Posed
from charactergan.model.parts import Indices
from charactergan.rendering.painter import Painter
from charactergan.rendering.slices import Ink, as_ink, owned_like, warp_of

INVERSE_STEPS = 5
# Pixel art that would be turned or bent by less than this many pixels is only moved, and stays intact.
INTACT = 0.75

_parents = lru_cache(16)(Skeleton.parents)


@dataclass(frozen=True, eq=False)
class Placed:
    attachment: Attachment
    anchors: Complex  # where `anchors_over` its pixels are on the canvas
    layer: int
    depth: float  # as `Looks.depths` counts; a patch's is that of its parts, a prop's lies between two

    @cached_property
    def box(self) -> Canvas:
        return Canvas.around(as_pairs(self.anchors)).grown(2)

    def sampled(self, box: Canvas, step: int, hard: bool) -> tuple[Ink, Ink]:
        """Its picture and its masks (see `Patch`) over `box`, whose samples are `step` pixels apart."""
        x, y = self._sources(box, step, hard)

        def resampled(picture: np.ndarray, smooth: int) -> Ink:
            return np.asarray(cv2.remap(picture, x, y, cv2.INTER_NEAREST if hard else smooth), np.float32)

        ink = resampled(as_ink(self.attachment.pixels), cv2.INTER_CUBIC)
        np.clip(ink, 0, ink[..., 3:].clip(0, 1), out=ink)  # a cubic overshoots
        if isinstance(self.attachment, Patch):
            return ink, resampled(self.attachment.masks, cv2.INTER_LINEAR) / np.float32(255)
        return ink, (ink[..., 3:] > 0).astype(np.float32)

    def _sources(self, box: Canvas, step: int, hard: bool) -> tuple[Ink, Ink]:
        """The x and y in the picture of each sample. A quadratic follows a part's bend, and a rigid move."""
        own = anchors_over(self.attachment.pixels)
        moves, centre = self.anchors - own, self.anchors.mean()
        if hard and np.abs(moves - moves.mean()).max() < INTACT:
            own = self.anchors - moves.mean().round()
        u, v = as_pairs(self.anchors - centre).T
        terms = np.stack([u**0, u, v, u * u, u * v, v * v], 1)
        fit = np.linalg.lstsq(terms, as_pairs(own) - 0.5, rcond=None)[0].T.astype(np.float32)
        u = ((np.arange(box.left, box.right) + 0.5) * step - centre.real).astype(np.float32)
        v = ((np.arange(box.top, box.bottom)[:, None] + 0.5) * step - centre.imag).astype(np.float32)
        x, y = (a + u * (b + d * u) + v * (c + f * v) + e * v * u for a, b, c, d, e, f in fit)
        return x, y


def place_all(painter: Painter, points: Complex, posed: Posed, depths: Indices) -> list[Placed]:
    model, placed = painter.model, []
    for choice in painter.pose.switches:
        attachment = model.attachments[choice.switch, choice.state]
        if isinstance(attachment, Patch):
            part = attachment.part
            anchors = warp_of(posed, part).inverse(attachment.anchors[None], INVERSE_STEPS)[0, 0]
            depth = depths[owned_like(model, part)].max()
            placed.append(Placed(attachment, anchors, int(posed.layers[part]), depth))
        else:
            placed.append(_prop(painter, points, depths, attachment, choice))
    return placed


def bearing(skeleton: Skeleton, points: Complex, keypoint: int) -> complex:
    """The rotation that points a picture's top along the bone which ends in the keypoint."""
    parent = _parents(skeleton)[keypoint]
    start, end = (keypoint, min(skeleton.neighbours(keypoint))) if parent is None else (parent, keypoint)
    return complex(1j * unit(points[end] - points[start]))


def _prop(painter: Painter, points: Complex, depths: Indices, prop: Rigid, choice: Choice) -> Placed:
    model, keypoint = painter.model, prop.keypoint
    parts = model.parts
    turn = bearing(model.info.skeleton, points, keypoint) * np.exp(1j * np.radians(prop.turn + choice.turn))
    zoom = abs(parts.place(points).turn[0])
    anchors = points[keypoint] + (anchors_over(prop.pixels) - prop.grip) * turn * zoom

    own = painter.pose.layers[keypoint]
    layer = next(layer for layer in (choice.layer, prop.layer, own) if layer not in (None, NONE))
    assert layer is not None
    # At the back of its layer, but in the hand's own layer just behind the hand.
    holders = depths[parts.owner == keypoint]
    depth = holders.min() if layer == own and len(holders) else layer * len(parts)
    return Placed(prop, anchors, layer, depth - 0.5)
