"""`charactergan evaluate`"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from charactergan.commands.options import MinutesOption, PresetOption, SeedOption, WithoutOption, features
from charactergan.commands.progress import progress_bar
from charactergan.core.files import require_replaceable
from charactergan.training.settings import TrainingSettings


def evaluate(
    folder: Annotated[Path, Argument(help="The character folder.")],
    test: Annotated[
        Path | None, Option(help="Labelled drawings to score on. Default: FOLDER/test, or leave one out.")
    ] = None,
    every: Annotated[int, Option(min=1, help="Score only every Nth drawing.")] = 1,
    as_json: Annotated[bool, Option("--json", help="Print the figures as JSON.")] = False,
    contact_sheet: Annotated[
        Path | None, Option(help="Write the true pictures, ours and the differences as a PNG.")
    ] = None,
    preset: PresetOption = "default",
    minutes: MinutesOption = None,
    seed: SeedOption = 0,
    without: WithoutOption = None,
    refine: Annotated[bool, Option(help="Score with patch refinement, which the paper does not.")] = False,
) -> None:
    """Score poses that the model never saw: blemish, PSNR, LPIPS, sharpness and haze."""
    settings = TrainingSettings(preset, minutes, seed, without=features(without))

    from PIL import Image

    from charactergan.character.contact_sheet import is_contact_sheet, save_contact_sheet

    if contact_sheet:
        require_replaceable(contact_sheet, "contact sheet", is_contact_sheet)

    from charactergan.rendering.frame import RenderSettings
    from charactergan.training import evaluation
    from charactergan.training.comparison import comparison_sheet
    from charactergan.training.metrics import mean_figures

    with progress_bar("Training and scoring") as report:
        trials = list(
            evaluation.evaluate(folder, test, every, settings, RenderSettings(refine=refine), report)
        )
    if contact_sheet:
        pixels = comparison_sheet([(trial.true, trial.ours) for trial in trials])
        save_contact_sheet(contact_sheet, Image.fromarray(pixels))
    mean = mean_figures(trial.figures for trial in trials)
    if as_json:
        each = [
            {"name": trial.name, **asdict(trial.figures), "novelty": trial.novelty, "limbs": trial.limbs}
            for trial in trials
        ]
        print(json.dumps({**asdict(mean), "drawings": each}, indent=2))
        return
    print("  PSNR   LPIPS  Sharpness    Haze  Blemish  Drawing")
    for name, score in [*((trial.name, trial.figures) for trial in trials), ("(mean)", mean)]:
        print(
            f"{score.psnr:6.2f}  {score.lpips:6.4f}  {score.sharpness:9.3f}  {score.haze:6.4f}  "
            f"{score.blemish:6.2f}%  {name}"
        )
