"""Training, frames, the command line and Blender, at several sizes. Run it on an idle machine.

python -m benchmarks.speed [--sizes 250 512 1024] [--blender PYTHON_WITH_BPY] [FOLDER...]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import run_command
from charactergan.character.poses_file import write_poses
from charactergan.model.info import read_info
from charactergan.motion.between import in_betweens


def measure(folder: Path, scratch: Path, blender: Path | None) -> None:
    model = scratch / f"{folder.name}.safetensors"
    training = run_command("train", folder, "-o", model, "--progress-json")
    usable = next(seconds for seconds, line in training.lines if json.loads(line)["model"])
    print(
        f"\nTraining {folder.name}: {training.seconds:.0f} s, posable after {usable:.1f} s, "
        f"peak {training.megabytes:.0f} MB, model {model.stat().st_size / 1e6:.1f} MB",
        flush=True,
    )
    subprocess.run([sys.executable, "-m", "benchmarks.frames", model], check=True)

    info = read_info(model)
    poses = in_betweens(info.skeleton, list(info.poses.values()), 15, True)
    runs = []
    for count in (1, len(poses)):
        write_poses(
            scratch / "poses.csv", info.skeleton, {str(n): pose for n, pose in enumerate(poses[:count])}
        )
        runs.append(run_command("render", model, "--poses", scratch / "poses.csv", "-o", scratch / "frames"))
    one, many = runs
    each = (many.seconds - one.seconds) / (len(poses) - 1)
    sheet = run_command(
        "sheet", scratch / "frames", "-o", scratch / "sheet.png", "--trim", "--format", "phaser"
    )
    print(
        f"Command line: first frame after {one.seconds:.1f} s, then {each * 1000:.1f} ms a frame, "
        f"peak {many.megabytes:.0f} MB; a sheet of {len(poses)} frames in {sheet.seconds:.1f} s",
        flush=True,
    )
    if blender:
        environment = {**os.environ, "CHARACTERGAN_PYTHON": sys.executable}
        subprocess.run([blender, "-m", "benchmarks.blender", model], check=True, env=environment)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*", help="character folders, besides the sample")
    parser.add_argument("--sizes", type=int, nargs="*", default=[250, 512, 1024], help="of the sample")
    parser.add_argument("--blender", type=Path, help="a Python that has bpy")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for size in arguments.sizes:
            folder = Path(scratch, f"pip-{size}")
            subprocess.run(
                [sys.executable, "-m", "samples.draw_pip", "--size", str(size), "-o", folder], check=True
            )
            measure(folder, Path(scratch), arguments.blender)
        for folder in arguments.folders:
            measure(folder, Path(scratch), arguments.blender)


if __name__ == "__main__":
    main()
