"""Builds the Godot project in samples/godot, with the commands that a user would type."""

import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from charactergan.character.poses_file import read_timed_poses, write_poses
from charactergan.commands.app import app
from charactergan.model.info import read_info

SAMPLES = Path(__file__).parent
MODEL, PROJECT = SAMPLES / "pip.safetensors", SAMPLES / "godot"
MOVES = ("idle", "run", "rise", "fall")
SHEET_OPTIONS = (
    *("--format", "godot", "--trim", "--scale", "0.5", "--normals", "--hitboxes", "polygon"),
    *("--hitbox", "Body=Trunk+Head+Left-Leg+Right-Leg"),
    *("--hitbox", "hit/Slash=Weapon", "--hitbox-on", "Slash=attack:10-13"),
)


def charactergan(*arguments: str | Path) -> None:
    app(list(map(str, arguments)), standalone_mode=False)


def with_sword(poses_file: Path) -> None:
    skeleton = read_info(MODEL).skeleton
    poses, timing = read_timed_poses(poses_file, skeleton)
    armed = {
        n: pose.switched("Weapon", "sword", turn=-100).switched("Right-Hand", "fist")
        for n, pose in poses.items()
    }
    write_poses(poses_file, skeleton, armed, timing)


def build(
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder, for a copy.")] = PROJECT,
) -> None:
    if output.resolve() != PROJECT.resolve():
        if output.exists():
            raise typer.BadParameter(f"{output} exists.")
        shutil.copytree(PROJECT, output, ignore=shutil.ignore_patterns("pip", ".*"))
    with tempfile.TemporaryDirectory() as scratch:
        clips = {Path(scratch, move): Path(scratch, f"{move}.csv") for move in MOVES}
        for poses in clips.values():
            charactergan("preset", MODEL, poses.stem, "-o", poses)
            with_sword(poses)
        clips[Path(scratch, "attack")] = SAMPLES / "clips" / "attack.csv"
        for folder, poses in clips.items():
            charactergan("animate", MODEL, "--poses", poses, "-o", folder)
        charactergan("sheet", *clips, "-o", output / "pip" / "pip.png", *SHEET_OPTIONS)
    print(f"Open {output / 'project.godot'} in Godot 4, and press F5.")


if __name__ == "__main__":
    typer.run(build)
