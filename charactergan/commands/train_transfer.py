"""`charactergan train-transfer`"""

import json
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from charactergan.commands.progress import progress_bar
from charactergan.core.files import require_replaceable
from charactergan.errors import CharacterGANError, require_range


class Ablation(StrEnum):
    AUGMENTATION = "augmentation"
    TRANSFORMS = "transforms"


def train_transfer(
    folder: Annotated[Path, Argument(help="Rigged, animated characters as .glb files.")],
    output: Annotated[Path, Option("--output", "-o", help="The weights to write, a .safetensors file.")],
    preset: Annotated[Literal["small", "paper"], Option(help="`paper` has the paper's widths.")] = "small",
    minutes: Annotated[float, Option(help="How long to train. The default suits a GPU.")] = 8,
    seed: int = 0,
    hold_out: Annotated[
        list[str] | None, Option(help="Measure on the files whose names start so, and do not train on them.")
    ] = None,
    without: Annotated[list[Ablation] | None, Option(help="Leave a part of the method out.")] = None,
) -> None:
    """Train the networks that `transfer` uses."""
    from charactergan.core.device import best_device
    from charactergan.motion.transfer.learning.examples import example_of, packs_in
    from charactergan.motion.transfer.learning.gltf import read_glb
    from charactergan.motion.transfer.learning.loop import PRESETS, train
    from charactergan.motion.transfer.learning.measure import measure
    from charactergan.motion.transfer.model import are_weights, save_model

    require_replaceable(output, "file of transfer weights", are_weights)
    require_range("number of minutes", minutes, 0.001, 100_000)
    require_range("seed", seed, 0, 2**32 - 1)
    held, files = packs_in(folder, hold_out or [])
    if not files or len(held) == 1:
        raise CharacterGANError("--hold-out must take at least two files, and leave at least one.")
    characters = {}
    with progress_bar("Reading") as report:
        for path in files + held:
            characters[path] = read_glb(path)
            report(len(characters) / len(files + held))
    examples = {path: example_of(character) for path, character in characters.items()}

    recipe, left_out = PRESETS[preset], without or []
    design = replace(recipe.design, sees_transforms=Ablation.TRANSFORMS not in left_out)
    recipe = replace(recipe, design=design, augment=Ablation.AUGMENTATION not in left_out, seed=seed)
    with progress_bar("Training") as report:
        model, steps = train([examples[path] for path in files], recipe, minutes * 60, best_device(), report)
    save_model(output, model, {"files": json.dumps([path.name for path in files]), "steps": str(steps)})
    print(f"Wrote {output} after {steps} steps.")
    with progress_bar("Measuring") as report:
        distances = measure(model, [(characters[path], examples[path]) for path in held], report)
    for way, distance in distances.items():
        print(f"{way}: PMD {distance:.2f}")
