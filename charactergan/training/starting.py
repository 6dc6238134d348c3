"""The model that training starts from."""

from dataclasses import replace

from charactergan.character.character import Character
from charactergan.character.part_settings import read_part_settings
from charactergan.character.pictures import encode_png
from charactergan.core.hidden import with_hidden_placed
from charactergan.core.palette import palette_of
from charactergan.core.plane import as_complex, as_pairs
from charactergan.core.pose import Pose
from charactergan.model.info import ModelInfo
from charactergan.model.model import Model
from charactergan.parts.settings import Resolved
from charactergan.puppet.fit.analysis import Analysis, analyse
from charactergan.puppet.fit.examples import Examples
from charactergan.rendering.pieces import count_pieces
from charactergan.training.metrics import haze
from charactergan.training.settings import TrainingSettings

CRISP_HAZE = 0.04


def analysed(character: Character, examples: Examples) -> tuple[Analysis, Resolved]:
    """With the parts in the order that the folder's part settings ask for, and those settings."""
    analysis = analyse(examples)
    names, segments = [part.name for part in analysis.anatomy.parts], analysis.anatomy.segments
    wanted = Resolved(read_part_settings(character.folder), character.skeleton, names, segments)
    return replace(analysis, order=wanted.ordered(analysis.order)), wanted


def untrained(
    character: Character, examples: Examples, analysis: Analysis, settings: TrainingSettings
) -> Model:
    info = ModelInfo(
        skeleton=character.skeleton,
        canvas=character.canvas,
        poses={drawing.name: drawing.pose for drawing in character.drawings},
        rest=_rest_pose(character, analysis),
        preset=settings.preset,
        generator=None if settings.has_puppet else settings.recipe().generator,
        pieces=max(count_pieces(picture, examples.size) for picture in examples.pictures),
        crisp=max(map(haze, examples.pictures)) < CRISP_HAZE,
    )
    pictures, palette = tuple(map(encode_png, examples.pictures)), palette_of(examples.pictures)
    model = Model(info, analysis.anatomy.segments, examples.points, examples.turned, palette, pictures)
    if settings.has_puppet:
        return model
    from charactergan.training.generator_loop import first_weights  # which loads torch

    return replace(model, weights=first_weights(settings, len(info.layers)))


def _rest_pose(character: Character, analysis: Analysis) -> Pose:
    """That of the drawing which the parts' pictures are in, so that it says where each keypoint belongs."""
    examples, pose = analysis.examples, character.drawings[analysis.bind].pose
    alike = -examples.points.conj() if pose.mirrored != examples.turned[analysis.bind] else examples.points
    points = with_hidden_placed(character.skeleton, as_complex(pose.points), alike)
    return replace(Pose.of(character.skeleton, as_pairs(points)), mirrored=pose.mirrored)
