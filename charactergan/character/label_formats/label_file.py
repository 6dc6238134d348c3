"""What a label file of any format holds."""

from dataclasses import dataclass

from charactergan.character.marks import Mark


@dataclass(frozen=True)
class LabelFile:
    marks: tuple[Mark, ...]
    bones: tuple[tuple[str, str], ...] = ()  # by the labels of their ends
