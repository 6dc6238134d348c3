"""Hitboxes for the viewport, as an export would shape them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from charactergan.core.pose import Points, Pose
from charactergan.rendering.frame import RenderSettings
from charactergan.sheets.hitbox import Hitbox
from charactergan.sheets.hitbox_shapes import check_hitboxes, hitboxes_of_parts, hull_of, shapes_of
from charactergan.sheets.settings import HitboxShape
from server_bridge.jobs import Report
from server_bridge.jobs.render import renderer_of


def part_hitboxes(report: Report, model: Path) -> Sequence[Hitbox]:
    return hitboxes_of_parts(renderer_of(model))


def hitbox_shapes(
    report: Report,
    model: Path,
    pose: Pose,
    settings: RenderSettings,
    hitboxes: Sequence[Hitbox],
    shape: HitboxShape,
) -> Mapping[str, Points]:
    renderer = renderer_of(model)
    check_hitboxes(hitboxes, [renderer])
    frame = renderer.render(pose, settings)  # for the correction, and the whole figure's outline
    return shapes_of(hitboxes, shape, hull_of(frame.pixels[..., 3], frame.box), renderer, frame.pose)
