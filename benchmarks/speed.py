"""Every feature's time and memory, through Python, the command line and Blender. Run it on an idle machine.

python -m benchmarks.speed [--only PART...] [--sizes 250 512 1024] [--blender PYTHON_WITH_BPY] [FOLDER...]

The sample's drawings and models are kept in out/benchmarks, so that a part can be run again by itself.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np

from benchmarks.processes import Run, run_command, run_module
from benchmarks.table import heading, row
from charactergan.character.poses_file import write_poses
from charactergan.model.info import read_info
from charactergan.motion.between import in_betweens

ROOT = Path(__file__).parents[1]
KEPT = ROOT / "out" / "benchmarks"
REPEATS, CLIP_FRAMES = 3, 64
CROWD, CROWD_SIZE, CROWD_MINUTES = 6, 2048, 0.25  # more training would not change the time of a frame


@dataclass(frozen=True)
class Subject:
    folder: Path
    blender: Path

    @property
    def model_path(self) -> Path:
        return KEPT / f"{self.folder.name}.safetensors"

    def model(self, *training_options: object) -> Path:
        if not self.model_path.exists():
            run_command("train", self.folder, "-o", self.model_path, *training_options)
        return self.model_path

    def in_blender(self, *arguments: object) -> None:
        command = [str(self.blender), "-m", "benchmarks.blender", *map(str, arguments)]
        subprocess.run(command, check=True, env=os.environ | {"CHARACTERGAN_PYTHON": sys.executable})


def training(subject: Subject) -> None:
    run = run_command("train", subject.folder, "-o", subject.model_path, "--progress-json")
    heading(f"Training {subject.folder.name}, into {subject.model_path.stat().st_size / 1e6:.1f} MB")
    row("To a model that can be posed", [next(at for at, line in run.lines if json.loads(line)["model"])])
    row("To the end", [run.seconds], run.megabytes)
    others = [f"--exclude={name}" for name in list(read_info(subject.model_path).poses)[1:]]
    with tempfile.TemporaryDirectory() as scratch:
        run = run_command("train", subject.folder, "-o", Path(scratch, "one.safetensors"), *others)
    row("On its first drawing alone", [run.seconds], run.megabytes)


def frames(subject: Subject) -> None:
    print(flush=True)
    subprocess.run([sys.executable, "-m", "benchmarks.frames", subject.model()], check=True)


def commands(subject: Subject) -> None:
    info = read_info(model := subject.model())
    keys = list(info.poses.values())
    poses = in_betweens(info.skeleton, keys, CLIP_FRAMES // len(keys), True)[:CLIP_FRAMES]

    def repeated(title: str, *arguments: object) -> list[Run]:
        runs = [run_command(*arguments) for _ in range(REPEATS)]
        row(title, [run.seconds for run in runs], max(run.megabytes for run in runs))
        return runs

    heading(f"The command line, {subject.folder.name}")
    repeated("--help", "--help")
    repeated("check", "check", subject.folder, "-o", KEPT / "labels.png")
    with tempfile.TemporaryDirectory() as scratch:
        file, clip = Path(scratch, "poses.csv"), Path(scratch, "clip")
        seconds = []
        for count, title in ((1, "render: one frame"), (len(poses), f"render: {len(poses)} frames")):
            write_poses(file, info.skeleton, {str(number): pose for number, pose in enumerate(poses[:count])})
            seconds.append(
                [run.seconds for run in repeated(title, "render", model, "--poses", file, "-o", clip)]
            )
        row(
            "render: each further frame, written",
            np.subtract(seconds[1], np.median(seconds[0])) / (len(poses) - 1),
        )
        sheet = Path(scratch, "sheet.png")
        repeated(
            f"sheet --trim: {len(poses)} frames", "sheet", clip, "-o", sheet, "--trim", "--format=phaser"
        )


def proposals(subject: Subject) -> None:
    run = run_module("benchmarks.proposals", "--times", subject.folder)
    heading(f"Proposed keypoints, {subject.folder.name}")
    row("For a drawing, from those before it", [float(line) for _, line in run.lines], run.megabytes)


def blender(subject: Subject) -> None:
    subject.in_blender(subject.model())


PARTS: dict[str, Callable[[Subject], None]] = {
    part.__name__: part for part in (training, frames, commands, proposals, blender)
}


def sample(size: int) -> Path:
    if not (folder := KEPT / f"pip-{size}").exists():
        run_module("samples.draw_pip", "--size", size, "-o", folder)
    return folder


def hardware() -> str:
    described = Path("/proc/cpuinfo").read_text().splitlines() if sys.platform == "linux" else []
    names = (line.partition(": ")[2] for line in described if line.startswith("model name"))
    gigabytes = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{next(names, platform.processor())}, {os.cpu_count()} cores, {gigabytes:.0f} GB, "
        f"{platform.system()}, Python {platform.python_version()}, torch {version('torch')}; "
        f"load {os.getloadavg()[0]:.1f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    names = [*PARTS, "crowd"]
    parser.add_argument("folders", type=Path, nargs="*", help="character folders, besides the sample")
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="the parts to run")
    parser.add_argument("--sizes", type=int, nargs="*", default=[250, 512, 1024], help="of the sample")
    parser.add_argument(
        "--blender", type=Path, default=ROOT / ".venv-blender/bin/python", help="a Python that has bpy"
    )
    arguments, start = parser.parse_args(), time.perf_counter()
    if {"blender", "crowd"} & {*arguments.only} and not arguments.blender.exists():
        parser.error(f"{arguments.blender} is not there. Name a Python with --blender, or parts with --only")
    print(hardware(), flush=True)
    for folder in [*map(sample, arguments.sizes), *arguments.folders]:
        for name, part in PARTS.items():
            if name in arguments.only:
                part(Subject(folder, arguments.blender))
    if "crowd" in arguments.only:
        large = Subject(sample(CROWD_SIZE), arguments.blender)
        large.in_blender(large.model("--minutes", CROWD_MINUTES), "--crowd", CROWD)
    print(f"\nThat took {(time.perf_counter() - start) / 60:.1f} min.")


if __name__ == "__main__":
    main()
