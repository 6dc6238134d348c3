"""Which page each frame is on, and where."""

from bisect import bisect_right
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

from charactergan.core.canvas import Canvas
from charactergan.core.packing import Size, shelved, smallest
from charactergan.errors import CharacterGANError
from charactergan.sheets.settings import PAGE_SIDES, SheetSettings
from charactergan.sheets.sprite import Sprite
from charactergan.sheets.timeline import Timeline


@dataclass(frozen=True)
class Cell:
    page: int
    rect: Canvas  # on the page, without the extruded border
    offset: tuple[int, int]  # of the rectangle's top left corner on the canvas


@dataclass(frozen=True, eq=False)
class Page:
    path: Path
    width: int
    height: int
    contents: tuple[tuple[Sprite, Canvas, Canvas], ...]  # a sprite, the part of it shown, and where


@dataclass(frozen=True, eq=False)
class Sheet:
    timeline: Timeline
    pages: tuple[Page, ...]
    cells: dict[Sprite, Cell]
    settings: SheetSettings  # as it was laid out, which may be trimmed unasked, with its page limit
    mark: str  # goes into every file, see ownership.py

    @property
    def name(self) -> str:
        return self.pages[0].path.stem


def lay_out(timeline: Timeline, path: Path, settings: SheetSettings, mark: str) -> Sheet:
    """Aseprite's format cannot join pages. So its grid gives way to trimmed frames where they need fewer,
    unless a cell was set. And unless a limit was asked for, its page grows if it then holds them all."""
    needed = _longest_side(timeline, settings)
    sides = [settings.max_size] if settings.max_size else [s for s in PAGE_SIDES if s >= needed]
    plain = replace(settings, max_size=min(sides, default=PAGE_SIDES[-1]))
    sheet = _fill_pages(timeline, path, plain, mark)
    if settings.format != "aseprite" or settings.grid:
        return sheet
    for side in sides:
        packed = replace(plain, trim=plain.trim or not plain.cell, max_size=side)
        if len(sheet.pages) > 1 and packed != plain:
            with suppress(CharacterGANError):  # extruded, a frame may no longer fit a page
                other = _fill_pages(timeline, path, packed, mark)
                if len(other.pages) < (len(sheet.pages) if side == plain.max_size else 2):
                    sheet = other
    return sheet


def _fill_pages(timeline: Timeline, path: Path, settings: SheetSettings, mark: str) -> Sheet:
    """In playing order.

    In Aseprite's format each page must serve as a sheet by itself: it borrows no frame from another,
    and a clip is split only if it is too long for one.
    """
    separate_pages = settings.format == "aseprite"
    canvas, border = timeline.canvas, settings.border
    side = 1 << settings.max_size.bit_length() - 1 if settings.power_of_two else settings.max_size
    sprites = [sprite for track in timeline.tracks for sprite in track.sprites]
    clip_ends = list(accumulate(len(track.sprites) for track in timeline.tracks))
    places: dict[Hashable, tuple[int, Canvas]] = {}
    pages: list[Page] = []
    cells: dict[Sprite, Cell] = {}

    def part(sprite: Sprite) -> Canvas:
        return sprite.box if settings.trim else canvas

    def key(sprite: Sprite) -> Hashable:
        return sprite.digest if settings.trim else sprite

    def size(sprite: Sprite) -> Size:
        return part(sprite).width + 2 * border, part(sprite).height + 2 * border

    def new_until(end: int) -> list[Sprite]:
        return list({key(s): s for s in sprites[len(cells) : end] if key(s) not in places}.values())

    def overflows(end: int) -> bool:
        sizes = [size(sprite) for sprite in new_until(end)]
        return bool(sizes) and shelved(sizes, side, settings.padding).height > side

    _require_room(_longest_side(timeline, settings), side)
    while (start := len(cells)) < len(sprites):
        # Doubling first keeps the search as short as the page, however many frames are still to come.
        reach = 1
        while start + reach < len(sprites) and not overflows(start + reach):
            reach *= 2
        end = start + bisect_right(
            range(start + 1, min(start + reach, len(sprites)) + 1), False, key=overflows
        )
        if separate_pages:
            end = max((clip_end for clip_end in clip_ends if start < clip_end <= end), default=end)

        new = new_until(end)
        packing = smallest([size(sprite) for sprite in new], side, settings.padding, settings.power_of_two)
        for sprite, (x, y) in zip(new, packing.corners, strict=True):
            places[key(sprite)] = len(pages), Canvas(x, y, *size(sprite)).grown(-border)
        for sprite in sprites[start:end]:
            offset = part(sprite).left - canvas.left, part(sprite).top - canvas.top
            cells[sprite] = Cell(*places[key(sprite)], offset)
        page_path = path.with_stem(f"{path.stem}-{len(pages) + 1}") if pages else path
        contents = tuple((sprite, part(sprite), cells[sprite].rect) for sprite in new)
        pages.append(Page(page_path, packing.width, packing.height, contents))
        if separate_pages:
            places.clear()
    return Sheet(timeline, tuple(pages), cells, settings, mark)


def _longest_side(timeline: Timeline, settings: SheetSettings) -> int:
    """Of any frame, as it lies on a page."""
    parts = (
        [s.box for track in timeline.tracks for s in track.sprites] if settings.trim else [timeline.canvas]
    )
    return max(max(part.width, part.height) for part in parts) + 2 * settings.border


def _require_room(needed: int, side: int) -> None:
    if needed > side:
        raise CharacterGANError(
            f"A frame needs {needed} pixels, but a page may have only {side}. "
            "Trim the frames, keep the character in place, scale it down, or raise the size limit."
        )
