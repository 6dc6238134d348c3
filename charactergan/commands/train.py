"""`charactergan train`"""

import json
import os
import threading
from dataclasses import asdict
from pathlib import Path
from typing import IO, Annotated

from typer import Argument, Option

from charactergan.commands.options import MinutesOption, PresetOption, SeedOption, WithoutOption, features
from charactergan.commands.progress import progress_bar
from charactergan.core.pace import Progress
from charactergan.core.parent import private_input
from charactergan.training.settings import TrainingSettings


def train(
    folder: Annotated[Path, Argument(help="The character folder.")],
    output: Annotated[Path, Option("--output", "-o", help="The model to write, a .safetensors file.")],
    preset: PresetOption = "default",
    minutes: MinutesOption = None,
    seed: SeedOption = 0,
    exclude: Annotated[list[str] | None, Option(help="A drawing to leave out; may be repeated.")] = None,
    resume: Annotated[
        bool, Option("--resume", help="Go on training a generator. A puppet is always fitted afresh.")
    ] = False,
    without: WithoutOption = None,
    progress_json: Annotated[
        bool, Option("--progress-json", help="Print progress as lines of JSON, and stop when stdin closes.")
    ] = False,
) -> None:
    """Learn a character from its labelled drawings."""
    from charactergan.character.folder import read_character

    settings = TrainingSettings(preset, minutes, seed, resume, features(without))
    character = read_character(folder, exclude or ())

    from charactergan.training import loop

    if progress_json:
        threading.Thread(target=_end_with_parent, args=[private_input()], daemon=True).start()
        loop.train(character, output, settings, _print_json)
        return
    with progress_bar("Training") as report:
        loop.train(character, output, settings, lambda progress: report(progress.done))
    print(f"Wrote {output}")


def _print_json(progress: Progress) -> None:
    print(json.dumps(asdict(progress), default=str), flush=True)


def _end_with_parent(incoming: IO[bytes]) -> None:
    while os.read(incoming.fileno(), 1024):
        pass
    os._exit(1)
