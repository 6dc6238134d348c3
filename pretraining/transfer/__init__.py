"""Training the pose transfer on rigged characters, and measuring it."""

import json
from pathlib import Path

import torch

from charactergan.commands.progress import progress_bar
from charactergan.core.pace import Pace
from charactergan.motion.transfer.model import SHIPPED, save_model
from pretraining.transfer.examples import example_of, packs_in
from pretraining.transfer.gltf import read_glb
from pretraining.transfer.loop import PRESETS, Recipe, trained


def train(data_folder: Path, work_folder: Path, device: torch.device) -> None:
    """Replaces the shipped weights. The rigs are in `data_folder`/meshes."""
    write_weights(SHIPPED, packs_in(data_folder / "meshes", [])[1], PRESETS["small"], None, device)


def write_weights(
    output: Path, files: list[Path], recipe: Recipe, minutes: float | None, device: torch.device
) -> None:
    examples = [example_of(read_glb(path)) for path in files]
    with progress_bar("Training") as report:
        model = trained(examples, recipe, Pace(minutes, lambda progress: report(progress.done)), device)
    save_model(output, model, {"files": json.dumps([path.name for path in files])})
