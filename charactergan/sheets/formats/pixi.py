"""PixiJS spritesheets, one for each page. The first lists the clips and the other pages."""

from pathlib import Path

from charactergan.sheets.formats import atlas
from charactergan.sheets.layout import Sheet


def data_files(sheet: Sheet) -> dict[Path, str]:
    tracks = sheet.timeline.tracks
    files = {}
    for page, frames in zip(sheet.pages, atlas.frames_by_page(sheet), strict=True):
        meta = atlas.maker(sheet.mark) | atlas.picture(sheet, page) | atlas.other_pages(sheet, page)
        data = {"frames": frames, "meta": meta}
        if page is sheet.pages[0]:
            data["animations"] = {track.name: atlas.frame_names(sheet, track) for track in tracks}
            # The format has no place for timing.
            meta["clips"] = {t.name: {"loop": t.clip.loop, "durations": t.durations()} for t in tracks}
        files[page.path.with_suffix(".json")] = atlas.text(data)
    return files
