"""A page that plays the sheet in a browser, with everything inside the one file."""

import base64
import html
from pathlib import Path

from charactergan.core.web_page import filled
from charactergan.sheets.layout import Sheet


def page(sheet: Sheet) -> str:
    """The sheet's pictures must have been written."""
    timeline = sheet.timeline
    clips = [
        {
            "name": track.name,
            "loop": track.clip.loop,
            "frames": [
                [cell.page, cell.rect.left, cell.rect.top, cell.rect.width, cell.rect.height, *cell.offset]
                for cell in (sheet.cells[sprite] for sprite in track.sprites)
            ],
            "ends": [track.milliseconds(end) for end in track.starts[1:]],
        }
        for track in timeline.tracks
    ]
    data = {
        "size": [timeline.canvas.width, timeline.canvas.height],
        "pivot": timeline.pivot,
        "pages": [base64.b64encode(page.path.read_bytes()).decode() for page in sheet.pages],
        "clips": clips,
    }
    return filled(Path(__file__).with_suffix(".html"), data, mark=sheet.mark, title=html.escape(sheet.name))
