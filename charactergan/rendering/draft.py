"""A quick, small frame for a character in motion: the guide alone, with no details and no correction."""

from dataclasses import replace

import torch

from charactergan.core.device import cores_for_torch
from charactergan.core.pose import Pose
from charactergan.model.blocks import Blocks, block_side
from charactergan.model.likeness import novelty
from charactergan.network.generator import composed
from charactergan.rendering.drawn_frames import as_draft, drawn_frame
from charactergan.rendering.dressing import dressed
from charactergan.rendering.frame import Frame
from charactergan.rendering.painter import as_pixels
from charactergan.rendering.palette import in_palette
from charactergan.rendering.renderer import DEFAULTS, Renderer


@cores_for_torch()
@torch.inference_mode()
def draft(renderer: Renderer, pose: Pose, step: int) -> Frame:
    """For a guided model. Its box counts samples that are `step` pixels apart; its pose stays in pixels."""
    pose = renderer.check(pose, DEFAULTS)
    model, guide = renderer.model, renderer.model.guide
    assert guide
    if drawn := drawn_frame(model, pose):
        return as_draft(drawn, step)
    if pose.hidden.all():
        return renderer.render(pose)
    painter, points, flipped = renderer.upright(pose)
    posed = painter.posed(guide, points)
    side = block_side(model.parts.size / step)
    samples = guide.box(posed).snapped(side * step).in_samples(step)
    grid = Blocks.over(samples, side, step)
    blocks = guide.draw(posed, grid, model.info.layers, detailed=False)
    pixels = as_pixels(grid.join(composed(blocks[None]))[0], firming=0)
    if len(model.palette):
        pixels = in_palette(pixels, model.palette)
    if pose.switches:
        pixels, samples = dressed(pixels, samples, painter, points, step=step)
    frame = Frame(pixels, samples, pose, True, novelty(model.parts, posed.distances))
    return replace(frame.flipped(), pose=pose) if flipped else frame
