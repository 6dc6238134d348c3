"""The model that training starts from: a blank one, or what an earlier run left."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from charactergan.character.character import Character
from charactergan.character.pictures import encode_png
from charactergan.core.plane import as_complex, as_pairs
from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError
from charactergan.model.hidden import with_hidden_placed
from charactergan.model.info import ModelInfo
from charactergan.model.model import Model
from charactergan.model.model_file import load_with_extras
from charactergan.model.parts import find_parts
from charactergan.network.generator import Generator
from charactergan.rendering.palette import palette_of
from charactergan.rendering.pieces import count_pieces
from charactergan.training.fitting.examples import Examples
from charactergan.training.metrics import haze
from charactergan.training.settings import TrainingSettings, early_path

CRISP_HAZE = 0.04


def untrained(
    character: Character, examples: Examples, settings: TrainingSettings, device: torch.device
) -> Model:
    info = ModelInfo(
        skeleton=character.skeleton,
        canvas=character.canvas,
        poses={drawing.name: drawing.pose for drawing in character.drawings},
        rest=_most_typical(character, examples),
        preset=settings.preset,
        design=settings.recipe().design,
        pieces=max(count_pieces(picture, examples.size) for picture in examples.pictures),
        crisp=max(map(haze, examples.pictures)) < CRISP_HAZE,
    )
    return Model(
        info=info,
        parts=find_parts(character.skeleton, examples.points, examples.size),
        drawn=examples.points,
        turned=examples.turned,
        palette=palette_of(examples.pictures),
        generator=Generator(info.design, len(info.layers)).to(device),
        guide=None,
        pictures=tuple(map(encode_png, examples.pictures)),
    )


def resumed(fresh: Model, output: Path) -> tuple[Model, dict[str, Tensor]]:
    """The checkpoint and its game's state if the drawings are the same; otherwise just its generator."""
    path = next((path for path in (early_path(output), output) if path.exists()), None)
    if path is None:
        return fresh, {}
    earlier, state = load_with_extras(path, fresh.device)
    if earlier.info.design != fresh.info.design:
        raise CharacterGANError(
            f"{path} was trained with other settings (preset {earlier.info.preset}). "
            "Give the same ones, or train without resuming."
        )
    skeleton = replace(earlier.info.skeleton, switches=fresh.info.skeleton.switches)  # these take no training
    same_labels = replace(earlier.info, skeleton=skeleton, fingerprint="").metadata() == fresh.info.metadata()
    if state and same_labels and earlier.pictures == fresh.pictures:
        return replace(earlier, info=fresh.info, attachments=fresh.attachments), state
    if earlier.info.layers == fresh.info.layers:
        return replace(fresh, generator=earlier.generator), {}
    return fresh, {}


def _most_typical(character: Character, examples: Examples) -> Pose:
    centred = examples.points - examples.points.mean(1, keepdims=True)
    unlike = np.abs(centred[:, None] - centred).sum((1, 2))
    other_way = examples.turned | [drawing.pose.mirrored for drawing in character.drawings]
    typical = np.lexsort((unlike, other_way))[0]
    pose = character.drawings[typical].pose
    alike = -examples.points.conj() if other_way[typical] else examples.points
    points = with_hidden_placed(character.skeleton, as_complex(pose.points), alike)
    return replace(Pose.of(character.skeleton, as_pairs(points)), mirrored=pose.mirrored)
