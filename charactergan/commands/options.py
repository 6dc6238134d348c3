"""The arguments and options that several commands take."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, cast

from typer import Argument, Option

from charactergan.commands.outputs import poses_output
from charactergan.motion.capture import Facing
from charactergan.training.settings import Feature, PresetName

ModelArgument = Annotated[Path, Argument(help="A trained model.")]
PosesOutput = Annotated[
    Path, Option("--output", "-o", metavar="POSES.csv", help="The poses.", callback=poses_output)
]
FpsOption = Annotated[float, Option(help="Frames a second.")]
FacingOption = Annotated[Facing | None, Option(help="Of the drawings. Default: worked out.")]
FixOption = Annotated[bool, Option(help="Pull runaway keypoints' neighbours along, so that nothing tears.")]
RefineOption = Annotated[bool, Option(help="Rebuild each frame from patches of the drawings.")]


class Ablation(StrEnum):
    LAYERS = "layers"
    SCALING = "scaling"
    GUIDE = "guide"
    GENERATOR = "generator"


PresetOption = Annotated[
    PresetName,
    Option(help="With `default` a puppet draws the frames; with `paper` the paper's GAN, which needs a GPU."),
]
MinutesOption = Annotated[float | None, Option(help="Train for this long, instead of the preset's steps.")]
SeedOption = Annotated[int, Option(help="The seed of a generator. A puppet has none.")]
WithoutOption = Annotated[
    list[Ablation] | None,
    Option(
        help="`guide` trains a small generator in place of the puppet; `layers` and `scaling` are parts of a "
        "generator. The default preset has no `generator` to leave out."
    ),
]


def features(ablations: list[Ablation] | None) -> tuple[Feature, ...]:
    return tuple(cast(Feature, ablation.value) for ablation in ablations or ())
