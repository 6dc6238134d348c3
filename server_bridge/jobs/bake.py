"""Frames as stamped PNG files."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from charactergan.ahead import mapped_ahead
from charactergan.character.canvas import Canvas
from charactergan.character.pictures import encode_png
from charactergan.character.pose import Pose
from charactergan.files import write_whole
from charactergan.rendering.frame import Frame, RenderSettings
from charactergan.rendering.lanes import Lanes
from charactergan.rendering.reel import Reel
from charactergan.sheets.clip_folder import ENCODERS
from server_bridge.jobs import Report
from server_bridge.jobs.render import reel_of
from server_bridge.stamps import Stamp, read_stamp, stamped


def bake(
    report: Report, model: Path, settings: RenderSettings, canvas: Canvas, poses: Mapping[Path, Pose]
) -> Sequence[Path]:
    """Write each pose to its file, unless somebody else's is there. Returns those that are in pieces."""
    reel, torn = reel_of(model, settings), []

    def write(drawn: tuple[Path, Frame]) -> None:
        path, frame = drawn
        stamp = Stamp.of(reel.renderer.info.fingerprint, settings, canvas, poses[path])
        png = stamped(encode_png(frame.on(canvas)), replace(stamp, drawn=frame.pose.points))
        if not path.exists() or read_stamp(path):
            write_whole(path, png)
        if not frame.whole:
            torn.append(path)

    frames = zip(poses, reel.frames(poses.values()), strict=True)
    for done, _ in enumerate(mapped_ahead(write, frames, ENCODERS), 1):
        report(done / len(poses))
    return torn


def frame_cost(
    report: Report, model: Path, settings: RenderSettings, canvas: Canvas, poses: Sequence[Pose]
) -> tuple[float, float]:
    """The seconds and bytes that a baked frame takes, tried on a few of `poses`. A bake then has those."""
    reel = reel_of(model, settings)
    lanes = Lanes.of(reel.renderer).count
    trials = poses[:: math.ceil(len(poses) / (2 * lanes))]
    seconds, sizes = [], list[int]()
    for first in range(0, len(trials), lanes):
        report(first / len(trials))
        start, batch = time.perf_counter(), trials[first : first + lanes]
        frames = list(Reel(reel.renderer, settings).frames(batch))  # anew, or there would be nothing to time
        sizes += mapped_ahead(lambda frame: len(encode_png(frame.on(canvas))), frames, ENCODERS)
        seconds.append((time.perf_counter() - start) / len(batch))
        for pose, frame in zip(batch, frames, strict=True):
            reel.keep(pose, frame)
    return min(seconds), sum(sizes) / len(sizes)  # the first also warms up
