"""`python -m pretraining.transfer`: train on other characters, or measure."""

import sys
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from charactergan.commands.progress import progress_bar
from charactergan.core.device import best_device
from charactergan.core.files import require_replaceable
from charactergan.errors import CharacterGANError, require_range
from charactergan.motion.transfer.model import SHIPPED, are_weights, load_model
from pretraining.transfer import write_weights
from pretraining.transfer.examples import example_of, packs_in
from pretraining.transfer.gltf import read_glb
from pretraining.transfer.loop import PRESETS
from pretraining.transfer.measure import pmd

app = Typer(add_completion=False, pretty_exceptions_enable=False)
Folder = Annotated[Path, Argument(help="Rigged, animated characters as .glb files.")]


class Ablation(StrEnum):
    AUGMENTATION = "augmentation"
    TRANSFORMS = "transforms"
    GENERATED = "generated"


@app.command()
def train(
    folder: Folder,
    output: Annotated[Path, Option("--output", "-o", help="The weights to write, a .safetensors file.")],
    preset: Annotated[Literal["small", "paper"], Option(help="`paper` has the paper's widths.")] = "small",
    minutes: Annotated[float | None, Option(help="Train by the clock instead of by steps.")] = None,
    seed: int = 0,
    hold_out: Annotated[
        list[str] | None, Option(help="Measure on the files whose names start so, and do not train on them.")
    ] = None,
    without: Annotated[list[Ablation] | None, Option(help="Leave a part of the method out.")] = None,
) -> None:
    """Train the networks that `charactergan transfer` uses."""
    require_replaceable(output, "file of transfer weights", are_weights)
    if minutes is not None:
        require_range("number of minutes", minutes, 0.001, 100_000)
    require_range("seed", seed, 0, 2**32 - 1)
    held, files = packs_in(folder, hold_out or [])
    if not files or len(held) == 1:
        raise CharacterGANError("--hold-out must take at least two files, and leave at least one.")
    for path in held:  # already, so that a bad one is told at once
        example_of(read_glb(path))

    recipe, left_out = PRESETS[preset], without or []
    recipe = replace(
        recipe,
        design=replace(recipe.design, sees_transforms=Ablation.TRANSFORMS not in left_out),
        augment=Ablation.AUGMENTATION not in left_out,
        generated=recipe.generated * (Ablation.GENERATED not in left_out),
        seed=seed,
    )
    write_weights(output, files, recipe, minutes, best_device())
    print(f"Wrote {output}.")
    _print_pmd(output, held)


@app.command()
def measure(folder: Folder, weights: Path = SHIPPED) -> None:
    """Print the PMD over all pairs of the characters."""
    _print_pmd(weights, packs_in(folder, [])[1])


def _print_pmd(weights: Path, files: list[Path]) -> None:
    characters = [(character, example_of(character)) for character in map(read_glb, files)]
    with progress_bar("Measuring") as report:
        distances = pmd(load_model(weights), characters, report)
    for way, distance in distances.items():
        print(f"{way}: PMD {distance:.2f}")


if __name__ == "__main__":
    try:
        app()
    except (CharacterGANError, OSError) as error:
        sys.exit(f"Error: {error}")
