"""The sizes and switches of a generator. Needs no torch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class GeneratorConfig:
    widths: tuple[int, ...]  # the encoder's channels, halving the picture from one to the next
    blocks: int  # residual blocks at the narrowest point
    scaling_width: int
    slim: bool  # the encoder starts at a quarter of the size and nothing is normalised
    layered: bool = True
    scaled: bool = True

    @property
    def map_step(self) -> int:
        """Pixels between the samples of the keypoint maps."""
        return 4 if self.slim else 1
