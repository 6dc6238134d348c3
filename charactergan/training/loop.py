"""Training from start to end: fit the guide, play the game, and keep what is done safe."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from charactergan.attaching.attach import attached_again, with_attachments
from charactergan.character.character import Character
from charactergan.core.device import best_device, cores_for_torch
from charactergan.core.files import require_replaceable
from charactergan.model.info import is_model
from charactergan.model.model import Model
from charactergan.model.model_file import save_model
from charactergan.model.versions import keep_version
from charactergan.training.batches import Batches
from charactergan.training.fitting.examples import examples_of
from charactergan.training.fitting.schedule import fit_guide
from charactergan.training.gan import GanTrainer
from charactergan.training.pace import Pace, Progress
from charactergan.training.settings import TrainingSettings, early_path
from charactergan.training.starting import resumed, untrained
from charactergan.training.vgg import vgg_weights

DEFAULTS = TrainingSettings()
GUIDE_SHARE = 0.5  # of the run
CHECKPOINT_SECONDS = 30


@cores_for_torch()
def train(
    character: Character,
    output: Path | None,
    settings: TrainingSettings = DEFAULTS,
    report: Callable[[Progress], None] = lambda progress: None,
) -> Model:
    """`output` is replaced only at the end. Without one, nothing is written."""
    if output:
        require_replaceable(output, "model", is_model)
        require_replaceable(early_path(output), "model", is_model)
    vgg_weights()
    pace = Pace(settings.minutes, report)
    device, preset = best_device(), settings.recipe()
    torch.manual_seed(settings.seed)
    examples = examples_of(character)
    model = untrained(character, examples, settings, device)
    if character.folder:  # already, so that mistakes are told at once and early models can show them
        model = with_attachments(model, character.folder)

    def save_early(model: Model, state: dict[str, Tensor] | None = None) -> None:
        if output:
            save_model(early_path(output), model, state)
            pace.model = early_path(output)

    state: dict[str, Tensor] = {}
    if output and settings.resume:
        model, state = resumed(model, output)
    share = GUIDE_SHARE if preset.design.guided else 0
    if state:
        pace.skip(share)
    elif preset.design.guided:
        guide = fit_guide(
            examples, pace, share, device, lambda rough: save_early(replace(model, guide=rough))
        )
        model = attached_again(replace(model, guide=guide), character.folder)

    game = GanTrainer(model.generator, preset, device)
    start = 0.0
    if state:
        game.restore(state)
        start = state["done"].item()
    batches = Batches(
        model, examples, preset, np.random.default_rng([settings.seed, round(start * preset.steps)])
    )
    saved = -np.inf
    for done in pace.steps("Training the generator", preset.steps, 1 - share, start):
        if output and time.monotonic() - saved > CHECKPOINT_SECONDS:
            save_early(model, {**game.state(), "done": torch.tensor([done])})
            saved = time.monotonic()
        game.step(batches.next(), done)

    model = attached_again(model, character.folder)
    if output:
        keep_version(output)
        save_model(output, model)
        pace.model = output
    pace.announce("Done")
    if output:
        with suppress(PermissionError):  # Windows, while the preview is reading it
            early_path(output).unlink(missing_ok=True)
    return model
