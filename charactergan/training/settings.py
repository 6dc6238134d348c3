"""What a training run is asked for, and the presets behind it. Needs no torch."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from charactergan.errors import CharacterGANError
from charactergan.network.config import GeneratorConfig

PresetName = Literal["default", "paper"]
Feature = Literal["layers", "scaling", "guide", "generator"]
SUFFIX, EARLY_SUFFIX = ".safetensors", ".early.safetensors"


@dataclass(frozen=True)
class Preset:
    """How its generator is trained. That of `default` is, only if the puppet is left out."""

    generator: GeneratorConfig
    steps: int  # the rate is constant for the first half and falls to zero in the second
    batch: int
    crop: int | None  # None trains on the whole canvas
    rate: float
    discriminator_width: int
    vgg_stages: int
    # The weights of the losses.
    adversarial: float
    matching: float
    perceptual: float
    pixels: float


PRESETS: dict[PresetName, Preset] = {
    "default": Preset(
        GeneratorConfig(widths=(16, 32), blocks=1, scaling_width=16, slim=True),
        steps=500, batch=8, crop=32, rate=2e-3, discriminator_width=8, vgg_stages=2,
        adversarial=0.5, matching=0.625, perceptual=1.25, pixels=10,
    ),
    "paper": Preset(
        GeneratorConfig(widths=(32, 64, 128, 256, 512), blocks=9, scaling_width=64, slim=False),
        steps=16_000, batch=5, crop=None, rate=2e-4, discriminator_width=64, vgg_stages=5,
        adversarial=1, matching=10, perceptual=10, pixels=0,
    ),
}  # fmt: skip


@dataclass(frozen=True)
class TrainingSettings:
    preset: PresetName = "default"
    minutes: float | None = None  # train by the clock instead of by the preset's steps
    seed: int = 0
    resume: bool = False
    without: tuple[Feature, ...] = ()  # ablations

    def __post_init__(self) -> None:
        if self.preset not in PRESETS:
            raise CharacterGANError(f"There is no preset {self.preset!r}, only {' and '.join(PRESETS)}.")
        if self.minutes is not None and not 0 < self.minutes < 1e6:
            raise CharacterGANError(f"The minutes to train must be a number over 0, not {self.minutes}.")
        if not 0 <= self.seed < 2**63:
            raise CharacterGANError(f"The seed must be a whole number from 0 to 2^63, not {self.seed}.")
        if {"guide", "generator"} <= set(self.without):
            raise CharacterGANError(
                "Without both the guide and the generator, nothing would draw the frames."
            )

    @property
    def has_puppet(self) -> bool:
        """Otherwise a generator is trained."""
        return "generator" in self.without or (self.preset == "default" and "guide" not in self.without)

    def recipe(self) -> Preset:
        preset = PRESETS[self.preset]
        generator = replace(
            preset.generator,
            layered="layers" not in self.without,
            scaled="scaling" not in self.without,
        )
        return replace(preset, generator=generator)


def early_path(output: Path) -> Path:
    """The model as it is so far, which is also the checkpoint."""
    return output.with_name(output.name.removesuffix(SUFFIX) + EARLY_SUFFIX)


def finished_name(name: str) -> str:
    """What an early model's name or path will be once training ends. Any other stays as it is."""
    return name.removesuffix(EARLY_SUFFIX) + SUFFIX if name.endswith(EARLY_SUFFIX) else name
