"""Kill training, baking and exporting at random moments, and check what is left. Linux only.

CHARACTERGAN_PYTHON=$PWD/.venv/bin/python .venv-blender/bin/python -m benchmarks.kills [--kills 100]
"""

import argparse
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from samples.demo import PACKAGE, blender_with_addon

Files = dict[Path, bytes]
Command = list[str | Path]
SIZE = 96
EARLIER, LATER = "walk", "jump"
MODEL = Path("pip.safetensors")


def engine(*arguments: str | Path) -> Command:
    return [os.environ["CHARACTERGAN_PYTHON"], "-m", *arguments]


def command_for(job: str, project: Path, clip: str) -> Command:
    if job == "train":
        options = ["--minutes", "0.02", "--progress-json"]
        options += ["--exclude", "04.png"] * (clip == LATER)  # so that the two models differ
        return engine("charactergan", "train", project / "pip", "-o", project / MODEL, *options)
    return [sys.executable, "-m", "benchmarks.kills", "--victim", job, project, clip]


def victim(job: str, project: Path, clip: str) -> None:
    with blender_with_addon() as bpy:
        bpy.context.scene.frame_end = 1
        bpy.ops.charactergan.add_character(filepath=str(project / MODEL))
        bpy.ops.charactergan.import_poses(filepath=str(project / "pip" / "clips" / f"{clip}.csv"))
        sheet = bpy.context.object.charactergan.sheet
        sheet.format, sheet.max_size = "pixi", 3 * SIZE  # several pages, each with its data file
        bpy.ops.charactergan.update_preview()
        print("{", import_module(f"{PACKAGE}.engine").worker().pid, flush=True)
        if job == "bake":
            bpy.ops.charactergan.bake(directory=str(project / "frames"))
        else:
            bpy.ops.charactergan.export_sheet(filepath=str(project / "sheet" / "pip.png"))
        print("{ done", flush=True)


def run(command: Command, kill_after: float | None = None, with_worker: bool = True) -> float:
    """Returns the seconds from the job's first line of progress to its last, or 0 if it was killed first."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, start_new_session=True) as process:
        lines = (line for line in process.stdout or () if line.startswith("{"))
        worker, began = next(lines).split()[1], time.monotonic()
        if kill_after is not None:
            time.sleep(kill_after)
            with suppress(ProcessLookupError):
                (os.killpg if with_worker else os.kill)(process.pid, signal.SIGKILL)
        ends = [time.monotonic() for line in lines if "Done" in line or line.startswith("{ done")]
        require(process.wait() == 0 or kill_after is not None, f"{command} failed")
    deadline = time.monotonic() + 30
    with suppress(FileNotFoundError, ProcessLookupError):
        while worker.isdigit() and Path("/proc", worker, "cmdline").read_bytes():
            require(time.monotonic() < deadline, "the worker outlived Blender")
            time.sleep(0.05)
    return ends[-1] - began if ends else 0


def files_in(project: Path) -> Files:
    paths = (path for path in project.rglob("[!.]*") if path.is_file())
    return {path.relative_to(project): path.read_bytes() for path in paths}


def require(condition: bool, fault: str) -> None:
    if not condition:
        sys.exit(f"Fault: {fault}")


def judge(job: str, project: Path, earlier: Files, finished: Files) -> str:
    """What the kill left. Each run gives the same bytes, but for training by the clock."""
    left = files_in(project)
    if job == "train":
        outcome = "the earlier model" if left[MODEL] == earlier[MODEL] else "the new model"
        if left[MODEL] != earlier[MODEL]:
            poses, frames = project / "pip" / "keypoints.csv", project / "drawn"
            subprocess.run(
                engine("charactergan", "render", project / MODEL, "--poses", poses, "-o", frames), check=True
            )
        run([*command_for(job, project, LATER), "--resume"])
        return outcome + ", and --resume finished"
    if left in (earlier, finished):
        return "the earlier files" if left == earlier else "the new files"
    require(job == "bake", "the sheet is a mix of two exports")
    broken = [path for path, data in left.items() if data not in (earlier.get(path), finished.get(path))]
    require(
        not broken and earlier.keys() & finished.keys() <= left.keys(), f"frames are lost or broken: {broken}"
    )
    return "whole frames of both bakes"


def main(kills: int, seed: int) -> None:
    chance, jobs, outcomes = random.Random(seed), ("train", "bake", "export"), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TMPDIR"] = scratch  # a killed Blender does not tidy up
        original, project = Path(scratch, "original"), Path(scratch, "project")
        draw = engine("samples.draw_pip", "--size", str(SIZE), "--count", "4", "-o", original / "pip")
        subprocess.run(draw, check=True)
        for job in jobs:
            run(command_for(job, original, EARLIER))
        earlier = files_in(original)

        def afresh(job: str) -> Command:
            shutil.rmtree(project, ignore_errors=True)
            return command_for(job, shutil.copytree(original, project), LATER)

        for index, job in enumerate(jobs):
            seconds, finished = run(afresh(job)), files_in(project)
            for number in range(index, kills, len(jobs)):
                late = run(afresh(job), chance.uniform(0, seconds), with_worker=chance.random() < 0.7)
                left = judge(job, project, earlier, finished)
                outcome = f"{job}, killed {'too late' if late else 'at work'}: {left}"
                outcomes[outcome] += 1
                print(number + 1, outcome, file=sys.stderr, flush=True)
    for outcome, count in outcomes.items():
        print(f"{count:4}  {outcome}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--victim", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.victim:
        victim(options.victim[0], Path(options.victim[1]), options.victim[2])
        os._exit(0)  # bpy 4.2 crashes while Python shuts down
    else:
        main(options.kills, options.seed)
