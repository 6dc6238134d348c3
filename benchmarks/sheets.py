"""Time and peak memory of a large export, and how full the sample's packed sheets are.

python -m benchmarks.sheets [--frames 2000] [--format phaser]
"""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.processes import run_command
from charactergan.character.pictures import read_picture, write_png
from charactergan.sheets.clip import Clip
from charactergan.sheets.export import DATA_WRITERS, export_sheet
from charactergan.sheets.settings import SheetSettings
from samples.draw_pip import clip_poses, draw

CLIPS = ("walk", "jump", "wave")


def measure(folder: Path, output: Path, options: list[str]) -> str:
    run = run_command("sheet", folder, "-o", output, *options)
    return f"{run.seconds:.1f} s ({run.cpu_seconds:.1f} s of CPU), peak {run.megabytes:.0f} MB"


def report_fill(scratch: Path) -> None:
    clips = []
    for name in CLIPS:
        frames = {scratch / name / f"{n}.png": pose for n, pose in enumerate(clip_poses(name).values())}
        for path, pose in frames.items():
            write_png(path, draw(pose))
        clips.append(Clip(name, tuple(frames)))
    for chosen in (*([clip] for clip in clips), clips):
        export = export_sheet(chosen, scratch / "fill" / "pip.png", SheetSettings("phaser", trim=True))
        names = ", ".join(clip.name for clip in chosen)
        print(f"{names}: {export.fill:.1%} full, pages: {export.pages}", flush=True)


def write_long_clip(scratch: Path, count: int) -> None:
    pictures = [read_picture(path) for name in CLIPS for path in sorted((scratch / name).iterdir())]
    for number in range(count):
        pixels = pictures[number % len(pictures)].copy()
        pixels[300, 256] = np.array([number // 256, number % 256, 0, 255])  # no two are alike
        write_png(scratch / "long" / f"{number}.png", pixels)


def main(scratch: Path, count: int, format: str) -> None:
    # A child's peak starts at its parent's, so this process leaves the drawing to another.
    with ProcessPoolExecutor(1) as painter:
        painter.submit(report_fill, scratch).result()
        for total in (count // 4, count):
            painter.submit(write_long_clip, scratch, total).result()
            for layout in ([], ["--trim"]) if format in DATA_WRITERS else ([],):
                result = measure(
                    scratch / "long", scratch / "out" / "long.png", ["--format", format, *layout]
                )
                print(f"{total} frames of 512 px, {' '.join([format, *layout])}: {result}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=2000)
    parser.add_argument("--format", default="phaser")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), arguments.frames, arguments.format)
