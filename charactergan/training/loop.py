"""Training from start to end: fit the guide, play the game, and keep what is done safe."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from charactergan.character.character import Character
from charactergan.device import best_device
from charactergan.errors import CharacterGANError
from charactergan.model.generator import Generator
from charactergan.model.hidden import with_hidden_placed
from charactergan.model.info import ModelInfo
from charactergan.model.model import Model
from charactergan.model.model_file import load_with_extras, save_model
from charactergan.model.parts import as_complex, as_pairs, find_parts
from charactergan.rendering.pieces import pieces_of
from charactergan.training.adversarial import Game
from charactergan.training.batches import Batches
from charactergan.training.fitting.examples import Examples, examples_of
from charactergan.training.fitting.schedule import fit_guide
from charactergan.training.pace import Pace, Progress
from charactergan.training.settings import TrainingSettings
from charactergan.training.vgg import vgg_weights

DEFAULTS = TrainingSettings()
GUIDE_SHARE = 0.5  # of the run
CHECKPOINT_SECONDS = 30


def early_path(output: Path) -> Path:
    """The model as it is so far, which is also the checkpoint."""
    return output.with_name(f"{output.name.removesuffix('.safetensors')}.early.safetensors")


def train(
    character: Character,
    output: Path | None,
    settings: TrainingSettings = DEFAULTS,
    report: Callable[[Progress], None] = lambda progress: None,
) -> Model:
    """`output` is replaced only at the end. Without one, nothing is written."""
    if output and output.is_dir():
        raise CharacterGANError(
            f"{output}: this is a folder. Name the model's file, such as hero.safetensors."
        )
    vgg_weights()
    pace = Pace(settings.minutes, report)
    device, preset = best_device(), settings.recipe()
    torch.manual_seed(settings.seed)
    examples = examples_of(character)
    model = _untrained(character, examples, settings, device)

    def save_early(model: Model, state: dict[str, Tensor] | None = None) -> None:
        if output:
            save_model(early_path(output), model, state)
            pace.model = early_path(output)

    state: dict[str, Tensor] = {}
    if output and settings.resume:
        model, state = _resumed(model, output)
    share = GUIDE_SHARE if preset.design.guided else 0
    if state:
        pace.skip(share)
    elif preset.design.guided:
        guide = fit_guide(
            examples, pace, share, device, lambda rough: save_early(replace(model, guide=rough))
        )
        model = replace(model, guide=guide)

    game = Game(model.generator, preset, device)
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

    if output:
        save_model(output, model)
        pace.model = output
    pace.announce("Done")
    if output:
        early_path(output).unlink(missing_ok=True)
    return model


def _untrained(
    character: Character, examples: Examples, settings: TrainingSettings, device: torch.device
) -> Model:
    skeleton = character.skeleton
    centred = examples.points - examples.points.mean(1, keepdims=True)
    typical = character.drawings[np.abs(centred[:, None] - centred).sum((1, 2)).argmin()].pose
    alike = examples.points.conj() * -1 if typical.mirrored else examples.points
    rest = typical.with_points(as_pairs(with_hidden_placed(skeleton, as_complex(typical.points), alike)))
    info = ModelInfo(
        skeleton,
        character.canvas,
        {drawing.name: drawing.pose for drawing in character.drawings},
        replace(rest, states=tuple(states[0] for states in skeleton.states), layers=skeleton.layers),
        settings.preset,
        settings.recipe().design,
        max(pieces_of(picture).count for picture in examples.pictures),
    )
    pictures = tuple(
        cv2.imencode(".png", picture, [cv2.IMWRITE_PNG_COMPRESSION, 4])[1].tobytes()
        for picture in examples.pictures
    )
    generator = Generator(info.design, len(info.layers)).to(device)
    return Model(
        info, find_parts(skeleton, examples.points, examples.size), examples.points, generator, None, pictures
    )


def _resumed(fresh: Model, output: Path) -> tuple[Model, dict[str, Tensor]]:
    """Go on from the checkpoint if the drawings are the same; otherwise keep just the generator's weights."""
    path = next((path for path in (early_path(output), output) if path.exists()), None)
    if path is None:
        return fresh, {}
    earlier, state = load_with_extras(path, fresh.device)
    if earlier.info.design != fresh.info.design:
        raise CharacterGANError(
            f"{path} was trained with other settings (preset {earlier.info.preset}). Give the same ones, or train without resuming."
        )
    if (
        state
        and earlier.pictures == fresh.pictures
        and replace(earlier.info, fingerprint="").metadata() == fresh.info.metadata()
    ):
        return earlier, state
    return (
        replace(fresh, generator=earlier.generator) if earlier.info.layers == fresh.info.layers else fresh
    ), {}
