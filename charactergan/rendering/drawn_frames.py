"""A frame that the artist drew, shown pixel for pixel in place of the character."""

from dataclasses import replace

import numpy as np

from charactergan.core.alpha import reduced
from charactergan.core.canvas import Canvas, reframed
from charactergan.core.hidden import with_hidden_placed
from charactergan.core.plane import as_complex
from charactergan.core.pose import Pose
from charactergan.core.switches import FRAME
from charactergan.model.attachments import NONE, Rigid
from charactergan.model.model import Model
from charactergan.rendering.frame import Frame


def drawn_frame(model: Model, pose: Pose, layer: int | None = None) -> Frame | None:
    """None if the pose shows none. Of the layers' passes, the nearest has it."""
    drawn = model.attachments.get((FRAME, pose.state_of(FRAME)))
    if not isinstance(drawn, Rigid) or (drawn.keypoint != NONE and pose.hidden.all()):
        return None
    upright = pose.flipped(0) if pose.mirrored else pose
    if drawn.keypoint == NONE:
        anchor = complex(-model.info.canvas.width * pose.mirrored)
    else:
        anchor = with_hidden_placed(model.info.skeleton, as_complex(upright.points), model.drawn)[
            drawn.keypoint
        ]
    corner, (height, width) = anchor - drawn.grip, drawn.pixels.shape[:2]
    pixels = drawn.pixels * np.uint8(layer in (None, model.info.layers[-1]))
    box = Canvas(round(corner.real), round(corner.imag), width, height)
    frame = Frame(pixels, box, upright, True, (0.0,) * len(pose.points))
    return frame.flipped() if pose.mirrored else frame


def as_draft(frame: Frame, step: int) -> Frame:
    window, box = frame.box.snapped(step), frame.box.in_samples(step)
    return replace(frame, pixels=reduced(reframed(frame.pixels, frame.box, window), step), box=box)
