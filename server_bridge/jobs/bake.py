"""Frames as stamped PNG files."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from charactergan.character.canvas import Canvas
from charactergan.character.pictures import encode_png
from charactergan.character.pose import Pose
from charactergan.files import write_whole
from charactergan.rendering.frame import Frame, RenderSettings
from server_bridge.jobs import Report
from server_bridge.jobs.render import kept_frame, renderer_of
from server_bridge.stamps import Stamp, read_stamp, stamped


def bake(
    report: Report, model: Path, settings: RenderSettings, canvas: Canvas, poses: Mapping[Path, Pose]
) -> Sequence[Path]:
    """Write each pose to its file, unless somebody else's is there. Returns those that are in pieces."""
    renderer = renderer_of(model)
    torn, writes = [], []
    with ThreadPoolExecutor(1) as writer:  # encodes one frame while the next is drawn
        for done, (path, pose) in enumerate(poses.items()):
            report(done / len(poses))
            stamp = Stamp.of(renderer.info.fingerprint, settings, canvas, pose)
            frame = kept_frame(renderer, pose, settings)
            writes.append(writer.submit(_write, path, frame, canvas, stamp))
            if not frame.whole:
                torn.append(path)
    for write in writes:
        write.result()
    return torn


def _write(path: Path, frame: Frame, canvas: Canvas, stamp: Stamp) -> None:
    png = stamped(encode_png(frame.on(canvas)), replace(stamp, drawn=frame.pose.points))
    if not path.exists() or read_stamp(path):
        write_whole(path, png)
