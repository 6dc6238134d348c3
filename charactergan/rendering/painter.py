"""One pass of the guide and the generator: the pixels of a pose exactly as it is."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from torch import Tensor

from charactergan.core.canvas import Canvas, Pixels, union
from charactergan.core.plane import Complex, Floats, as_pairs
from charactergan.core.pose import Pose
from charactergan.model.guide import Guide, Posed
from charactergan.model.likeness import DRAWN_RANGE
from charactergan.model.model import Model
from charactergan.network.generator import SIZE_STEP, whole_steps
from charactergan.rendering.passes import Pass, Passes, as_bytes

FAINT = 6  # alpha under this is noise
FIRMING = 0.06  # resampling widens the edge of crisp art; this much steeper, it is as drawn


@dataclass(frozen=True, eq=False)
class Painting:
    pixels: Pixels
    box: Canvas
    distances: Floats  # [part, drawing], see `Likeness`


@dataclass(frozen=True, eq=False)
class Painter:
    """Paints one pose's states and layers, at any keypoints."""

    model: Model
    pose: Pose
    turned: bool  # see `Model.turned`
    passes: Passes

    def posed(self, guide: Guide, points: Complex) -> Posed:
        return guide.pose(self.pose.with_points(as_pairs(points)), self.turned)

    def shown(self, points: Complex) -> Pose:
        return self.pose.with_points(np.where(self.pose.hidden[:, None], np.nan, as_pairs(points)))

    def paint(self, points: Complex, layer: int | None = None) -> Painting:
        model = self.model
        if model.guide:
            posed = self.posed(model.guide, points)
            box, distances = model.guide.box(posed), posed.distances
            window = box.snapped(SIZE_STEP)
        else:
            box = window = self._window(points)
            posed, distances = None, model.likeness.distances(points)
        kept = np.array([layer in (None, each) for each in model.info.layers])
        blobs = model.maps.blobs(self.shown(points), window, model.info.design.map_step)
        blobs[3:] *= kept.repeat(3)[:, None]
        # At a drawn pose the guide is the drawing, and needs no correction.
        strength = min(distances.min(1).max() / DRAWN_RANGE, 1)
        picture = self.passes.run(Pass(window, posed, kept, blobs, strength))
        pixels = _straightened(picture[box.slices_in(window)], FIRMING * strength * model.info.crisp)
        return Painting(pixels, box, distances)

    def _window(self, points: Complex) -> Canvas:
        """Where an unguided generator draws: around the pose, as large as the canvas that it trained on."""
        around, canvas = Canvas.around(as_pairs(points)), self.model.info.canvas
        left, top = (
            around.left + (around.width - canvas.width) // 2,
            around.top + (around.height - canvas.height) // 2,
        )
        box = union([replace(canvas, left=left, top=top), around.grown(round(self.model.parts.size / 6))])
        return replace(whole_steps(box), left=box.left, top=box.top)


def as_pixels(picture: Tensor, firming: float) -> Pixels:
    """Premultiplied [4, height, width] as a frame's pixels, with alpha steepened by `firming`."""
    return _straightened(as_bytes(picture).cpu().numpy(), firming)


def _straightened(premultiplied: Pixels, firming: float) -> Pixels:
    straight = cv2.cvtColor(premultiplied, cv2.COLOR_mRGBA2RGBA)
    levels = np.arange(256)
    curve = (levels + firming * (levels - 127.5)).round().clip(0, 255) * (levels >= FAINT)
    alpha = cv2.LUT(cv2.extractChannel(straight, 3), curve.astype(np.uint8))
    return np.asarray(cv2.copyTo(cv2.insertChannel(alpha, straight, 3), alpha), np.uint8)
