"""Frames from models that stay loaded."""

from collections.abc import Sequence
from pathlib import Path

from charactergan.rendering.renderer import Renderer

from charactergan.character.canvas import Canvas, union
from charactergan.character.pose import Pose
from charactergan.rendering.frame import Frame, RenderSettings
from server_bridge.jobs import Report
from server_bridge.until_changed import until_changed

MODELS_KEPT = 8
POSES_PER_REPORT = 16

renderer_of = until_changed(Renderer.load, MODELS_KEPT)


def render(report: Report, model: Path, pose: Pose, settings: RenderSettings) -> Frame:
    return renderer_of(model).render(pose, settings)


def bounds(report: Report, model: Path, poses: Sequence[Pose], settings: RenderSettings) -> Canvas:
    boxes = []
    for first in range(0, len(poses), POSES_PER_REPORT):
        report(first / len(poses))
        boxes.append(renderer_of(model).bounds(poses[first : first + POSES_PER_REPORT], settings))
    return union(boxes)


def device(report: Report, model: Path) -> str:
    """The kind of device that has just rendered a frame of this model."""
    renderer = renderer_of(model)
    renderer.render(renderer.info.rest)
    return renderer.device.type
