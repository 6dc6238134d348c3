"""The JSON that Aseprite, Phaser and PixiJS have in common."""

import json
from typing import Any

from charactergan import __version__
from charactergan.sheets.channels import channels_of
from charactergan.sheets.layout import Cell, Page, Sheet
from charactergan.sheets.timeline import Track

Json = dict[str, Any]


def frame_names(sheet: Sheet, track: Track) -> list[str]:
    """With the sheet's name in front, since engines keep all characters' names in one table."""
    return [f"{sheet.name}/{track.name}/{index}" for index in range(len(track.sprites))]


def frames_by_page(sheet: Sheet) -> list[dict[str, Json]]:
    pages: list[dict[str, Json]] = [{} for _ in sheet.pages]
    for track in sheet.timeline.tracks:
        for name, sprite, duration in zip(
            frame_names(sheet, track), track.sprites, track.durations(), strict=True
        ):
            cell = sheet.cells[sprite]
            pages[cell.page][name] = frame(sheet, cell, duration)
    return pages


def frame(sheet: Sheet, cell: Cell, duration: int) -> Json:
    canvas, (x, y), rect = sheet.timeline.canvas, sheet.timeline.pivot, cell.rect
    return {
        "frame": {"x": rect.left, "y": rect.top, "w": rect.width, "h": rect.height},
        "rotated": False,
        "trimmed": (rect.width, rect.height) != (canvas.width, canvas.height),
        "spriteSourceSize": {"x": cell.offset[0], "y": cell.offset[1], "w": rect.width, "h": rect.height},
        "sourceSize": {"w": canvas.width, "h": canvas.height},
        "anchor": {"x": x / canvas.width, "y": y / canvas.height},
        "duration": duration,
    }


def picture(sheet: Sheet, page: Page) -> Json:
    size = {"w": page.width, "h": page.height}
    maps = {f"{c.name}Map": c.page_beside(page.path).name for c in channels_of(sheet.settings)}
    return {"image": page.path.name, **maps, "format": "RGBA8888", "size": size, "scale": "1"}


def maker(mark: str) -> Json:
    return {"app": mark, "version": __version__}


def other_pages(sheet: Sheet, page: Page) -> Json:
    """The first page's data names the others'."""
    others = [other.path.with_suffix(".json").name for other in sheet.pages[1:] if page is sheet.pages[0]]
    return {"related_multi_packs": others} if others else {}


def text(data: Json) -> str:
    return json.dumps(data, indent=1, allow_nan=False) + "\n"
