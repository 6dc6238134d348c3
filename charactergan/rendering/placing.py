"""Where a pose puts its patches and props, and at which depth."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from charactergan.core.alpha import Premultiplied, premultiplied
from charactergan.core.canvas import Canvas
from charactergan.core.plane import Complex, Flags, as_pairs, unit
from charactergan.core.skeleton import Skeleton
from charactergan.core.switches import Choice
from charactergan.model.attachments import NONE, Attachment, Patch, Rigid, anchors_over
from charactergan.puppet.pixel_art import INTACT
from charactergan.rendering.slices import Slices

_parents = lru_cache(16)(Skeleton.parents)


@dataclass(frozen=True, eq=False)
class Placed:
    attachment: Attachment
    anchors: Complex  # where `anchors_over` its pixels are on the canvas
    layer: int
    depth: float  # as `Slices.depths` counts; a patch's is that of its part, a prop's lies between two

    @cached_property
    def box(self) -> Canvas:
        return Canvas.around(as_pairs(self.anchors)).grown(2)

    def sampled(self, box: Canvas, step: int, hard: bool) -> tuple[Premultiplied, Premultiplied]:
        """Its picture and its masks (see `Patch`) over `box`, whose samples are `step` pixels apart."""
        x, y = self._sources(box, step, hard)

        def resampled(picture: np.ndarray, smooth: int) -> Premultiplied:
            return np.asarray(cv2.remap(picture, x, y, cv2.INTER_NEAREST if hard else smooth), np.float32)

        paint = resampled(premultiplied(self.attachment.pixels), cv2.INTER_CUBIC)
        np.clip(paint, 0, paint[..., 3:].clip(0, 1), out=paint)  # a cubic overshoots
        if isinstance(self.attachment, Patch):
            return paint, resampled(self.attachment.masks, cv2.INTER_LINEAR) / np.float32(255)
        return paint, (paint[..., 3:] > 0).astype(np.float32)

    def _sources(self, box: Canvas, step: int, hard: bool) -> tuple[Premultiplied, Premultiplied]:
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


def place_all(slices: Slices) -> list[Placed]:
    placed = []
    for choice in slices.painter.pose.switches:
        attachment = slices.painter.model.attachments[choice.switch, choice.state]
        if isinstance(attachment, Patch):
            segment = attachment.segment
            anchors = slices.surface(segment).to_canvas(attachment.anchors)
            depth = slices.depths[replaced_with(slices, segment)].max()
            placed.append(Placed(attachment, anchors, int(slices.layers[segment]), depth))
        else:
            placed.append(_prop(slices, attachment, choice))
    return placed


def replaced_with(slices: Slices, segment: int) -> Flags:
    """[segment]: what a patch on this one repaints. That is its part, as far as it lies in one layer."""
    return slices.part_with(segment) & (slices.layers == slices.layers[segment])


def bearing(skeleton: Skeleton, points: Complex, keypoint: int) -> complex:
    """The rotation that points a picture's top along the bone which ends in the keypoint."""
    parent = _parents(skeleton)[keypoint]
    start, end = (keypoint, min(skeleton.neighbours(keypoint))) if parent is None else (parent, keypoint)
    return complex(1j * unit(points[end] - points[start]))


def _prop(slices: Slices, prop: Rigid, choice: Choice) -> Placed:
    painter, points, keypoint = slices.painter, slices.points, prop.keypoint
    skeleton, segments = painter.model.info.skeleton, painter.model.segments
    degrees = prop.turn + choice.turn + painter.pose.end_at(keypoint).turn
    turn = bearing(skeleton, points, keypoint) * np.exp(1j * np.radians(degrees)) * segments.zoom(points)
    anchors = painter.seen(points[keypoint] + (anchors_over(prop.pixels) - prop.grip) * turn)

    holders = np.flatnonzero(segments.owner == keypoint)
    own = int(slices.layers[holders[0]]) if len(holders) else painter.pose.layers[keypoint]
    layer = next(layer for layer in (choice.layer, prop.layer, own) if layer not in (None, NONE))
    assert layer is not None
    # At the back of its layer, but in the hand's own layer just behind the hand.
    depth = slices.depths[holders].min() if layer == own and len(holders) else layer * len(segments)
    return Placed(prop, anchors, layer, depth - 0.5)
