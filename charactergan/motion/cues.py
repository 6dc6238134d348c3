"""Which mouth shape starts when: Rhubarb's TSV, and Moho's switch data, which Papagayo writes too."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from charactergan.character.number_text import parse_number
from charactergan.character.table import read_text
from charactergan.core.names import folded, spellings
from charactergan.errors import CharacterGANError
from charactergan.motion.mouths import letters_of

MOHO = "mohoswitch1"
PADDING = ' \t",;|'  # what a spreadsheet leaves around cells
CUE = re.compile(r'(?P<when>[-+]?\d*[.,]?\d+(?:e[-+]?\d+)?)[\s",;|]+(?P<shape>[^\t",;|]+)', re.IGNORECASE)
FORMATS = "Give Rhubarb's TSV (rhubarb -f tsv), or Moho switch data (Papagayo's Export)."


@dataclass(frozen=True)
class Cues:
    starts: tuple[float, ...]  # rising; 0 is the start of the recording
    shapes: tuple[str, ...]
    in_frames: bool  # of a rate that the file does not state; otherwise in seconds

    @property
    def names(self) -> list[str]:
        return sorted(set(self.shapes), key=folded)


def read_cues(path: Path) -> Cues:
    """Titles and headings may stand above the first cue."""
    cues: list[tuple[float, str]] = []
    moho = False
    for number, line in enumerate(read_text(path).splitlines(), 1):
        line = line.strip().strip(PADDING)
        cue = CUE.fullmatch(line)
        if cue and (when := parse_number(cue["when"])) is not None and math.isfinite(when):
            if moho and not when.is_integer():
                raise CharacterGANError(
                    f"{path}, line {number}: switch data counts whole frames, not {when}."
                )
            cues.append((when - 1 if moho else when, cue["shape"]))  # Moho's frame 1 is the start
        elif line and (cues or _is_meant_as_cue(line)):
            unit = "frame" if moho else "time in seconds"
            raise CharacterGANError(
                f'{path}, line {number}: "{line[:40]}" is not a {unit} and a shape. {FORMATS}'
            )
        else:
            moho |= folded(line) == MOHO
    if not cues:
        raise CharacterGANError(f"{path}: there are no mouth cues. {FORMATS}")
    if not moho and all(when.is_integer() for when, _ in cues):
        raise CharacterGANError(
            f"{path}: every time is a whole number. If they are frames, put MohoSwitch1 on the first line. "
            "If they are seconds, add a last cue with a fraction."
        )
    if moho:
        cues = _without_late_rests(cues)
    starts, shapes = zip(*sorted(cues, key=lambda cue: cue[0]), strict=True)
    spelled = spellings(shapes)
    return Cues(starts, tuple(spelled[folded(shape)] for shape in shapes), moho)


def _is_meant_as_cue(line: str) -> bool:
    """Rather than as a title."""
    last = re.split(r"[\t,;|]", line)[-1].strip(PADDING)
    return line[0].isdigit() or (last.isalpha() and bool(letters_of([last])))


def _without_late_rests(cues: list[tuple[float, str]]) -> list[tuple[float, str]]:
    """Papagayo 2 closes each pause with a `rest`, but writes it one frame after the next word has begun."""
    kept = [cue for cue, (then, _) in pairwise(cues) if (cue[0] - then, folded(cue[1])) != (1, "rest")]
    return [*kept, cues[-1]]
