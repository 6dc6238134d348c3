"""Where the cell lies around the character, and its pivot. Both stay as they were while the frames fit."""

import json
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from charactergan.core.canvas import Canvas
from charactergan.core.limits import MAX_CANVAS_SIDE
from charactergan.core.png_note import note_in
from charactergan.errors import CharacterGANError, require_range
from charactergan.sheets.settings import SheetSettings

Point = tuple[int, int]
DRIFT = 0.1  # of the cell's side: feet that are farther from the last pivot have been moved on purpose


@dataclass(frozen=True)
class Framing:
    cell: Canvas
    pivot: Point  # in the same coordinates, on a pixel's corner, so that a game need not resample

    @property
    def pivot_in_cell(self) -> Point:
        return self.pivot[0] - self.cell.left, self.pivot[1] - self.cell.top

    def moved_to(self, pivot: Point) -> "Framing":
        x, y = self.pivot_in_cell
        return Framing(replace(self.cell, left=pivot[0] - x, top=pivot[1] - y), pivot)

    def __str__(self) -> str:
        return f"{self.cell.width} x {self.cell.height} with the pivot at {self.pivot_in_cell}"


def choose_framing(
    natural: Framing, covered: Callable[[int], Canvas], settings: SheetSettings, last: Framing | None
) -> Framing:
    """`covered` gives what the visible pixels cover if mirrored clips are flipped about that x."""
    choices = [_fixed(natural, covered(natural.pivot[0]), settings)]
    if last:
        drift = max(abs(old - new) for old, new in zip(last.pivot, natural.pivot, strict=True))
        # Staying in the very same place keeps the character still about the pivot, too.
        same = [last] if drift <= max(DRIFT * max(last.cell.width, last.cell.height), 2) else []
        choices = [*same, last.moved_to(natural.pivot), *choices]
    for framing in choices:
        if framing.cell.holds(covered(framing.pivot[0])):
            longest = max(framing.cell.width, framing.cell.height)
            require_range("side of the canvas that holds every clip", longest, 1, MAX_CANVAS_SIDE)
            return framing
    box, (x, y) = covered(natural.pivot[0]), natural.pivot
    raise CharacterGANError(
        f"The frames do not fit a cell of {choices[-1]}. They cover {box.width} x {box.height}: "
        f"from the feet, {x - box.left} pixels left, {box.right - x} right, {y - box.top} up and "
        f"{box.bottom - y} down. Enlarge the cell, move the pivot, or scale the frames down."
    )


def _fixed(natural: Framing, covered: Canvas, settings: SheetSettings) -> Framing:
    """The cell asked for: with the feet on its pivot, or else centred as far as the frames allow."""
    if not settings.cell:
        return natural
    width, height = settings.cell
    if settings.pivot:
        pivot = round(settings.pivot[0] * width), round(settings.pivot[1] * height)
        return Framing(Canvas(0, 0, width, height), pivot).moved_to(natural.pivot)
    left = natural.cell.left + (natural.cell.width - width) // 2
    top = natural.cell.top + (natural.cell.height - height) // 2
    left = min(max(left, covered.right - width), covered.left)
    top = min(max(top, covered.bottom - height), covered.top)
    return Framing(Canvas(left, top, width, height), natural.pivot)


def note_of(framing: Framing, settings: SheetSettings) -> str:
    """For a page to carry."""
    return json.dumps([_options(settings), astuple(framing.cell), framing.pivot], default=int)


def last_framing(sheet: Path, settings: SheetSettings) -> Framing | None:
    """Of the export that is about to be replaced, if it had the same options."""
    try:
        options, cell, (x, y) = json.loads(note_in(sheet.read_bytes()) or b"")
        framing = Framing(Canvas(*map(int, cell)), (int(x), int(y)))
    except (OSError, ValueError, TypeError, OverflowError):
        return None
    return framing if options == _options(settings) else None


def _options(settings: SheetSettings) -> list[object]:
    """Those that ask for another cell or pivot, as JSON has them."""
    pivot = settings.pivot and [round(fraction, 6) for fraction in settings.pivot]
    cell = settings.cell and list(settings.cell)
    return [settings.scale, settings.crop, settings.in_place, settings.mirror, pivot, cell]
