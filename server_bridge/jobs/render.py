"""Frames from models that stay loaded."""

from collections.abc import Sequence
from pathlib import Path

from charactergan.core.canvas import Canvas
from charactergan.core.pose import Pose
from charactergan.rendering import draft as drafting
from charactergan.rendering.frame import Frame, RenderSettings
from charactergan.rendering.frame_cache import FrameCache
from charactergan.rendering.renderer import Renderer
from charactergan.rendering.sequence import KEPT_BYTES, SequenceRenderer
from server_bridge.jobs import Report
from server_bridge.until_changed import until_changed

MODELS_KEPT = 8

renderer_of = until_changed(Renderer.load, MODELS_KEPT)
_kept = FrameCache(KEPT_BYTES)  # a bake is many jobs


def sequence_of(model: Path, settings: RenderSettings) -> SequenceRenderer:
    return SequenceRenderer(renderer_of(model), settings, _kept)


def render(report: Report, model: Path, pose: Pose, settings: RenderSettings) -> Frame:
    return renderer_of(model).render(pose, settings)


def draft(report: Report, model: Path, pose: Pose, step: int) -> Frame:
    return drafting.draft(renderer_of(model), pose, step)


def bounds(
    report: Report, model: Path, poses: Sequence[Pose], settings: RenderSettings, least: Canvas
) -> Canvas:
    return sequence_of(model, settings).canvas(poses, least, report)


def device(report: Report, model: Path) -> str:
    """The kind of device that networks run on, once a frame of this model has been rendered."""
    from charactergan.core.device import best_device  # which loads torch

    renderer = renderer_of(model)
    renderer.render(renderer.info.rest)
    return best_device().type
