"""One file that Phaser loads twice: as a multiatlas, and as animations."""

from pathlib import Path

from charactergan.sheets.formats import atlas
from charactergan.sheets.layout import Sheet


def data_files(sheet: Sheet) -> dict[Path, str]:
    textures = [
        atlas.picture(sheet, page)
        | {"frames": [{"filename": name, **frame} for name, frame in frames.items()]}
        for page, frames in zip(sheet.pages, atlas.frames_by_page(sheet), strict=True)
    ]
    animations = [
        {
            "key": f"{sheet.name}/{track.name}",
            "type": "frame",
            "frames": [
                {"key": sheet.name, "frame": name, "duration": duration}
                for name, duration in zip(atlas.frame_names(sheet, track), track.durations(), strict=True)
            ],
            "duration": sum(track.durations()),
            "repeat": -1 if track.clip.loop else 0,
        }
        for track in sheet.timeline.tracks
    ]
    data = {"textures": textures, "anims": animations, "meta": atlas.maker(sheet.mark)}
    return {sheet.pages[0].path.with_suffix(".json"): atlas.text(data)}
