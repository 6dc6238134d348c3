"""A quick, small frame for a character in motion: the puppet with no residuals and no correction."""

from dataclasses import replace

from charactergan.core.blas import one_blas_thread
from charactergan.core.palette import in_palette
from charactergan.core.pose import Pose
from charactergan.puppet.regression import novelty
from charactergan.rendering.attachments import with_attachments_shown
from charactergan.rendering.drawn_frames import as_draft, drawn_frame
from charactergan.rendering.frame import Frame
from charactergan.rendering.renderer import DEFAULTS, Renderer
from charactergan.rendering.slices import Slices


@one_blas_thread()
def draft(renderer: Renderer, pose: Pose, step: int) -> Frame:
    """For a model with a puppet. Its box counts samples `step` pixels apart; its pose stays in pixels."""
    pose = renderer.check(pose, DEFAULTS)
    model, puppet = renderer.model, renderer.model.puppet
    if drawn := drawn_frame(model, pose):
        return as_draft(drawn, step)
    if pose.hidden.all():
        return renderer.render(pose)
    painter, points, flipped = renderer.upright(pose)
    slices = Slices(painter, points, step)
    assert puppet and slices.posed
    samples = slices.posed.box.in_samples(step)
    pixels = puppet.rasterise(slices.posed, puppet.atlas, samples, step=step)
    pixels = in_palette(pixels, model.palette)
    if pose.switches:
        pixels, samples = with_attachments_shown(pixels, samples, slices)
    frame = Frame(pixels, samples, pose, True, novelty(model.segments, slices.posed.distances))
    return replace(frame.flipped(), pose=pose) if flipped else frame
