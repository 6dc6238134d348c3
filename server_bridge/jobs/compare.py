"""Clips before and after training on."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.rendering.comparison import write_comparison
from charactergan.rendering.frame import RenderSettings
from server_bridge.jobs import Report
from server_bridge.jobs.render import sequence_of


def compare(
    report: Report,
    path: Path,
    versions: Mapping[int, Path],
    settings: RenderSettings,
    skeleton: Skeleton,
    clips: Mapping[str, Sequence[Pose]],
    fps: float,
) -> list[str]:
    sequences = {number: sequence_of(model, settings) for number, model in versions.items()}
    return write_comparison(path, sequences, skeleton, clips, fps, report)
