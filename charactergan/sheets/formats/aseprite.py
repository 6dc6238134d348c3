"""Aseprite's JSON. It describes a single picture, so each page has a file of its own."""

from itertools import groupby
from pathlib import Path

from charactergan.sheets.formats import atlas
from charactergan.sheets.layout import Sheet
from charactergan.sheets.settings import PAGE_SIDES, SheetSettings


def data_files(sheet: Sheet) -> dict[Path, str]:
    frames: list[list[atlas.Json]] = [[] for _ in sheet.pages]
    tags: list[list[atlas.Json]] = [[] for _ in sheet.pages]
    for track in sheet.timeline.tracks:
        timed = zip((sheet.cells[sprite] for sprite in track.sprites), track.durations(), strict=True)
        for page, run in groupby(timed, lambda shown: shown[0].page):
            first = len(frames[page])
            frames[page] += [atlas.frame(sheet, cell, duration) for cell, duration in run]
            tag = {"name": track.name, "from": first, "to": len(frames[page]) - 1, "direction": "forward"}
            tags[page].append(tag if track.clip.loop else {**tag, "repeat": "1"})

    x, y = sheet.timeline.pivot
    bounds = {"x": 0, "y": 0, "w": sheet.timeline.canvas.width, "h": sheet.timeline.canvas.height}
    pivot = {
        "name": "pivot",
        "color": "#0000ffff",
        "keys": [{"frame": 0, "bounds": bounds, "pivot": {"x": x, "y": y}}],
    }
    files = {}
    for page, its_frames, its_tags in zip(sheet.pages, frames, tags, strict=True):
        meta = atlas.maker(sheet.mark) | atlas.picture(sheet, page) | atlas.other_pages(sheet, page)
        meta |= {"frameTags": its_tags, "layers": [], "slices": [pivot]}
        # Phaser's createFromAseprite finds frames only if they are named by their number.
        named = {str(number): frame for number, frame in enumerate(its_frames)}
        files[page.path.with_suffix(".json")] = atlas.text({"frames": named, "meta": meta})
    return files


def warnings(sheet: Sheet, asked: SheetSettings) -> tuple[str, ...]:
    notes, limit = [], asked.max_size or PAGE_SIDES[0]
    if sheet.settings.trim and not asked.trim:
        notes.append(
            f"A plain grid would not fit a page of {limit} pixels, so the frames are trimmed and "
            "packed. To slice the sheet by cell size, choose the grid option."
        )
    if (side := max(sheet.pages[0].width, sheet.pages[0].height)) > limit:
        notes.append(
            f"To hold every frame, the sheet is {side} pixels long. If your engine shrinks or refuses that, "
            f"set the size limit to {limit}, or scale the frames down."
        )
    if len(sheet.pages) == 1:
        return tuple(notes)
    places = []
    for track in sheet.timeline.tracks:
        first, last = (sheet.cells[track.sprites[end]].page for end in (0, -1))
        start, end = (sheet.pages[page].path.with_suffix(".json").name for page in (first, last))
        places.append(
            f"{track.name!r} is " + (f"in {start}" if start == end else f"split over {start} to {end}")
        )
    notes.append(
        f"Each of the {len(sheet.pages)} pages is a sheet of its own, as Aseprite's format cannot join them: "
        f"{', '.join(places)}. For one data file, raise the size limit, scale the frames down, or choose "
        "the Phaser, PixiJS or Godot format."
    )
    return tuple(notes)
