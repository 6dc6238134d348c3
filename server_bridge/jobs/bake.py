"""Frames as stamped PNG files."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from charactergan.character.pictures import encode_png
from charactergan.core.canvas import Canvas
from charactergan.core.files import write_whole
from charactergan.core.pose import Pose
from charactergan.core.prefetch import prefetched
from charactergan.errors import CharacterGANError
from charactergan.rendering.frame import Frame, RenderSettings
from charactergan.rendering.sequence import SequenceRenderer
from charactergan.sheets.clip_writing import ENCODERS
from server_bridge.jobs import Report
from server_bridge.jobs.render import sequence_of
from server_bridge.stamps import Stamp, read_stamp, stamped


def bake(
    report: Report,
    model: Path,
    settings: RenderSettings,
    canvas: Canvas,
    poses: Mapping[Path, Pose],
    blend: str,
    replacing: Sequence[str | None],
) -> Sequence[Path]:
    """Write each pose to its file, unless a painting is there. Returns those that are in pieces."""
    sequence, torn = sequence_of(model, settings), []

    def write(drawn: tuple[Path, Frame]) -> None:
        path, frame = drawn
        stamp = Stamp.of(sequence.renderer.info.fingerprint, settings, canvas, poses[path])
        png = stamped(encode_png(frame.on(canvas)), replace(stamp, drawn=frame.pose.points, blend=blend))
        if not path.exists():
            write_whole(path, png)
        elif there := read_stamp(path):
            if there.blend not in (blend, *replacing) and not stamp.matches(there):
                raise CharacterGANError(f"{there.blend} has just baked {path}. Bake again, for another name")
            write_whole(path, png)
        if not frame.whole:
            torn.append(path)

    frames = zip(poses, sequence.frames(poses.values()), strict=True)
    for done, _ in enumerate(prefetched(write, frames, ENCODERS), 1):
        report(done / len(poses))
    return torn


def frame_cost(
    report: Report, model: Path, settings: RenderSettings, canvas: Canvas, poses: Sequence[Pose]
) -> tuple[float, float]:
    """The seconds and bytes that a baked frame takes, tried on a few of `poses`. A bake then has those."""
    sequence = sequence_of(model, settings)
    threads = sequence.at_once
    trials = poses[:: math.ceil(len(poses) / (2 * threads))]
    seconds, sizes = [], list[int]()
    for first in range(0, len(trials), threads):
        report(first / len(trials))
        start, batch = time.perf_counter(), trials[first : first + threads]
        frames = list(
            SequenceRenderer(sequence.renderer, settings).frames(batch)
        )  # anew, or there would be nothing to time
        sizes += prefetched(lambda frame: len(encode_png(frame.on(canvas))), frames, ENCODERS)
        seconds.append((time.perf_counter() - start) / len(batch))
        for pose, frame in zip(batch, frames, strict=True):
            sequence.keep(pose, frame)
    return min(seconds), sum(sizes) / len(sizes)  # the first also warms up
