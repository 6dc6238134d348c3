"""Training from start to end: fit the puppet or train the generator, judge it, and keep what is done safe."""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from charactergan.attaching.attach import attached_again, with_attachments
from charactergan.character.character import Character
from charactergan.core.blas import one_blas_thread
from charactergan.core.files import require_replaceable
from charactergan.core.pace import Pace, Progress
from charactergan.errors import CharacterGANError
from charactergan.model.info import is_model
from charactergan.model.model import Model
from charactergan.model.model_file import save_model
from charactergan.model.versions import keep_version
from charactergan.parts.repainting import with_kept_paint
from charactergan.puppet.fit.analysis import Analysis
from charactergan.puppet.fit.examples import examples_of
from charactergan.puppet.fit.schedule import fit_puppet
from charactergan.puppet.puppet import Puppet
from charactergan.training.judging import unfaithful_drawings
from charactergan.training.settings import TrainingSettings, early_path
from charactergan.training.starting import analysed, untrained

DEFAULTS = TrainingSettings()
SaveEarly = Callable[[Model, Mapping[str, np.ndarray]], None]


@one_blas_thread()
def train(
    character: Character,
    output: Path | None,
    settings: TrainingSettings = DEFAULTS,
    report: Callable[[Progress], None] = lambda progress: None,
) -> Model:
    """`output` is replaced only at the end. Without one, nothing is written or judged.

    A puppet that does not give the drawings back is written all the same, and then raises an error.
    """
    if output:
        require_replaceable(output, "model", is_model)
        require_replaceable(early_path(output), "model", is_model)
    pace, examples = Pace(settings.minutes, report), examples_of(character)
    analysis, wanted = analysed(character, examples)
    wanted.require_known()
    model = untrained(character, examples, analysis, settings)
    if character.folder:  # already, so that mistakes are told at once
        model = with_attachments(model, character.folder)

    def save_early(model: Model, state: Mapping[str, np.ndarray]) -> None:
        if output:
            save_model(early_path(output), attached_again(model, character.folder), state)
            pace.model = early_path(output)

    if model.info.generator:
        from charactergan.training.generator_loop import trained  # which loads torch

        model = trained(model, examples, output, settings, pace, save_early)
    else:
        model = _with_puppet(model, analysis, pace, save_early if output else None)

    faults, failed = unfaithful_drawings(model, character) if output and model.puppet else ("", False)
    if puppet := (model := with_kept_paint(model, character.folder)).puppet:
        # The fit may have found another order.
        model = replace(model, puppet=replace(wanted.stiffened(puppet), order=wanted.ordered(puppet.order)))
    model = attached_again(model, character.folder)
    if output:
        keep_version(output)
        save_model(output, model)
        pace.model = output
    pace.finish()
    if output:
        with suppress(PermissionError):  # Windows, while the preview is reading it
            early_path(output).unlink(missing_ok=True)
    if failed:
        raise CharacterGANError(f"{output} was written, but does not give every drawing back. {faults}")
    if faults:
        print(f"Warning: {faults}", file=sys.stderr)
    return model


def _with_puppet(model: Model, analysis: Analysis, pace: Pace, save_early: SaveEarly | None) -> Model:
    def on_rough(puppet: Callable[[], Puppet]) -> None:
        if save_early:
            save_early(replace(model, puppet=puppet()), {})

    return replace(model, puppet=fit_puppet(analysis, pace, on_rough))
