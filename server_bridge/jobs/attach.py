"""Patches, props and drawn frames, put into a model and its folder."""

from collections.abc import Sequence
from pathlib import Path

from charactergan.character.attachments.table import Cells
from charactergan.core.pose import Pose
from charactergan.rendering.frame import RenderSettings
from server_bridge.calls import Added
from server_bridge.jobs import Report
from server_bridge.jobs.heartbeat import keeping_in_touch

# The engine's modules are imported inside the jobs, so that scipy does not delay the worker's first frame.


def attach(report: Report, model: Path, folder: Path, rows: Sequence[Cells]) -> Added:
    from charactergan.attaching.adding import add_attachments

    return keeping_in_touch(report, lambda: add_attachments(model, folder, rows))


def attach_frame(
    report: Report, model: Path, folder: Path, pose: Pose, settings: RenderSettings, stem: str
) -> Added:
    from charactergan.attaching.adding import add_as_drawn_frame

    return [keeping_in_touch(report, lambda: add_as_drawn_frame(model, folder, pose, settings, stem))]


def detach(report: Report, model: Path, folder: Path, switch: str, state: str) -> Added:
    from charactergan.attaching.removing import remove_attachment

    keeping_in_touch(report, lambda: remove_attachment(model, folder, switch, state))
    return []
