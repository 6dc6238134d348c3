"""What the shared pictures miss in each drawing, kept on the parts' own surfaces."""

import cv2
import numpy as np

from charactergan.core.masks import distance_to, near
from charactergan.core.plane import Flags, Floats
from charactergan.puppet.fit.examples import Examples
from charactergan.puppet.fit.gradients import SQUARED, Gradients, Target, View, compare
from charactergan.puppet.puppet import Puppet
from charactergan.puppet.residuals import UNIT, residual_margin

STEPS, RATE, MOMENTUM = 14, 0.6, 0.7
FAINT = 1.5  # in UNITs; nobody sees less, and it would be most of the model file


def fit_residual(puppet: Puppet, examples: Examples, drawing: int) -> tuple[np.ndarray, np.ndarray]:
    """Its like and its exact residual. Gradient descent finds the least change, so hidden paint stays."""
    posed = puppet.deform(examples.points[drawing], examples.poses[drawing], bool(examples.turned[drawing]))
    order, pixels = posed.in_order(), examples.pictures[drawing]
    triangles, nothing = posed.mesh.triangles[order], np.zeros(pixels.shape[:2], np.uint8)
    target = Target(pixels, nothing.view(np.int8), nothing)
    view = View(triangles, posed.vertices[triangles], posed.mesh.texels[order], order * 0, target)

    shared, margin = puppet.atlas * np.float32(1 / 255), residual_margin(examples.size)
    may_change = near(puppet.atlas[..., 3] > 0, margin)
    rates = may_change[..., None] * np.array(RATE * SQUARED * np.array([1, 1, 1, 0.5]), np.float32)
    atlas, velocity = shared.copy(), np.zeros_like(shared)
    for _ in range(STEPS):
        sums = Gradients.zeros(atlas.shape)
        compare(view, atlas, cv2.INTER_CUBIC, sums, SQUARED)
        velocity *= MOMENTUM
        velocity += sums.atlas[..., :4] * rates
        np.clip(atlas - velocity, 0, 1, out=atlas)
    missed = (atlas - shared) * (255 / UNIT)
    missed = (missed * (np.abs(missed) > FAINT)).round()
    like = (
        missed * _clear_of_others(sums.atlas[..., 4], puppet.atlas[..., 3] > 127, margin)[..., None]
    ).round()
    like[..., 3] = 0  # an edge that lies elsewhere in this drawing would be a haze in others
    return like.astype(np.int8), (missed - like).astype(np.int8)


def _clear_of_others(exposure: Floats, paint: Flags, margin: int) -> Floats:
    """0 beside a part in front, where what is missed is that part's edge, and 1 well away from it."""
    covered = (cv2.blur(np.ascontiguousarray(exposure), (3, 3)) < 0.5) & paint
    return (distance_to(covered) / margin - 1.5).clip(0, 1)
