"""Frames from models that stay loaded."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from charactergan.character.canvas import Canvas, union
from charactergan.character.pictures import encode_png
from charactergan.character.pose import Pose
from charactergan.motion.between import in_betweens
from charactergan.rendering import draft as drafting
from charactergan.rendering.frame import Frame, RenderSettings
from charactergan.rendering.renderer import Renderer
from server_bridge.frame_cache import FrameCache, frame_key
from server_bridge.jobs import Report
from server_bridge.until_changed import until_changed

MODELS_KEPT = 8
TRIALS = 3
FRAME_BYTES_KEPT = 128 << 20

renderer_of = until_changed(Renderer.load, MODELS_KEPT)
_kept = FrameCache(FRAME_BYTES_KEPT)


def render(report: Report, model: Path, pose: Pose, settings: RenderSettings) -> Frame:
    return renderer_of(model).render(pose, settings)


def draft(report: Report, model: Path, pose: Pose, step: int) -> Frame:
    return drafting.draft(renderer_of(model), pose, step)


def frame_cost(report: Report, model: Path, settings: RenderSettings) -> tuple[float, float]:
    """The seconds and bytes that a baked frame takes, tried on in-betweens: a drawn pose is less work."""
    renderer = renderer_of(model)
    info, seconds, sizes = renderer.info, [], []
    for pose in in_betweens(info.skeleton, list(info.poses.values())[:TRIALS], 1, loop=True)[1::2]:
        start = time.perf_counter()
        sizes.append(len(encode_png(renderer.render(pose, settings).on(info.canvas))))
        seconds.append(time.perf_counter() - start)
    return min(seconds), sum(sizes) / len(sizes)  # the first also warms up


def kept_frame(renderer: Renderer, pose: Pose, settings: RenderSettings) -> Frame:
    """A bake draws no frame again that was drawn to measure it, nor a held pose twice."""
    key = frame_key(renderer.info.fingerprint, pose, settings)
    frame = _kept.get(key) or renderer.render(pose, settings)
    _kept.put(key, frame)
    return frame


def bounds(
    report: Report, model: Path, poses: Sequence[Pose], settings: RenderSettings, least: Canvas
) -> Canvas:
    """The smallest canvas that holds `least` and every pose's frame."""
    renderer, loose = renderer_of(model), []
    for done, pose in enumerate(poses):
        report(done / len(poses) / 2)
        loose.append(renderer.bounds([pose], settings))
    # The renderer's bounds are generous, so a pose that may stick out is drawn. The farthest go first,
    # and often leave room for the rest. Refinement changes no frame's box.
    reaches = [union([least, box]) for box in loose]
    order = sorted(range(len(poses)), key=lambda index: -reaches[index].width - reaches[index].height)
    for done, index in enumerate(order):
        report(0.5 + done / len(poses) / 2)
        if not least.holds(loose[index]):
            least = union([least, kept_frame(renderer, poses[index], replace(settings, refine=False)).box])
    return least


def device(report: Report, model: Path) -> str:
    """The kind of device that has just rendered a frame of this model."""
    renderer = renderer_of(model)
    renderer.render(renderer.info.rest)
    return renderer.device.type
