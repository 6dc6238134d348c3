"""A live rig from a model and its clips' poses."""

from collections.abc import Sequence
from pathlib import Path

from charactergan.rendering.frame import RenderSettings
from charactergan.rigs.clip import RigClip
from server_bridge.jobs import Report
from server_bridge.jobs.render import renderer_of


def rig(
    report: Report, model: Path, clips: Sequence[RigClip], path: Path, settings: RenderSettings
) -> tuple[str, Sequence[str]]:
    """Returns a summary and the warnings."""
    from charactergan.rigs.export import export_rig  # here, so that it does not delay the first frame

    return export_rig(renderer_of(model).model, clips, path, settings, report)
