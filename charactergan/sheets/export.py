"""From clips to a sheet and its data files. Blender's worker and the command line both come through here."""

import io
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, product
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from charactergan.core.canvas import Pixels
from charactergan.core.files import replacing_all, write_whole
from charactergan.core.names import file_name, folded
from charactergan.core.png_note import with_note
from charactergan.errors import CharacterGANError
from charactergan.sheets import models
from charactergan.sheets.animation_file import WRITERS
from charactergan.sheets.channels import Channel, channels_of
from charactergan.sheets.clip import Clip
from charactergan.sheets.formats import aseprite, clip_data, godot, godot_scene, phaser, pixi, preview
from charactergan.sheets.framing import last_framing, note_of
from charactergan.sheets.hitbox_shapes import with_hitboxes
from charactergan.sheets.layout import Sheet, lay_out
from charactergan.sheets.ownership import mark_of, picture_mark, remove_stale, require_ours
from charactergan.sheets.painting import paint
from charactergan.sheets.settings import SheetSettings
from charactergan.sheets.skins import Skin, skins_of
from charactergan.sheets.timeline import Timeline, Track, build_timeline

DATA_WRITERS: dict[str, Callable[[Sheet], dict[Path, str]]] = {
    "aseprite": aseprite.data_files,
    "phaser": phaser.data_files,
    "pixi": pixi.data_files,
    "godot": godot.data_files,
}
Writes = dict[Path, Callable[[Path], None]]  # each is given the scratch file to fill


@dataclass(frozen=True)
class Export:
    files: tuple[Path, ...]
    frames: int
    frame_size: tuple[int, int]
    pivot: tuple[int, int]  # in pixels from a frame's top left corner
    pages: int  # 0 where the format is not a sheet
    fill: float  # the share of the pages' area that frames cover
    warnings: tuple[str, ...]

    @property
    def summary(self) -> str:
        others = f" and {len(self.files) - 1} more" if len(self.files) > 1 else ""
        pages = f", on {self.pages} page{'s' * (self.pages > 1)}, {self.fill:.0%} full" if self.pages else ""
        frames = f"{self.frames} frames of {self.frame_size[0]} x {self.frame_size[1]}"
        return f"Wrote {self.files[0]}{others}: {frames}, pivot {self.pivot}{pages}."


def export_sheet(
    clips: Sequence[Clip],
    path: Path,
    settings: SheetSettings,
    report: Callable[[float], None] = lambda done: None,
) -> Export:
    """Write the sheet `path`, and beside it the files that begin with its name. `report` is told 0 to 1."""
    is_sheet = settings.format in DATA_WRITERS
    if path.is_dir():
        raise CharacterGANError(f"{path} is a folder. Name a file, such as {path / 'hero.png'}.")
    if is_sheet and path.suffix.lower() != ".png":
        raise CharacterGANError(f"{path}: a sheet is a PNG file, so its name must end in .png.")
    if settings.skins and not is_sheet:
        raise CharacterGANError(f"Skins go with a sheet, and {settings.format} is not a sheet's format.")
    sources = {frame.resolve() for clip in clips for frame in clip.frames}
    total, read = sum(len(clip.frames) for clip in clips), count(1)
    last = last_framing(path, settings) if is_sheet and settings.keep_cell else None
    renderers = models.renderers_of(clips) if settings.needs_parts else {}
    boxed = settings.hitboxes != "none"
    clips = [with_hitboxes(clip, renderers) if boxed else replace(clip, hitboxes=()) for clip in clips]
    skins = skins_of(clips, settings.skins)
    timeline = build_timeline(
        clips, settings, lambda: report(0.3 * next(read) / total), last, renderers, skins
    )

    mark = mark_of(path, "sheet" if is_sheet else settings.format)
    sheet = lay_out(timeline, path, settings, mark) if is_sheet else None
    texts = {} if settings.format in ("gif", "webp") else clip_data.data_files(timeline, path, mark)
    if sheet:
        framing = note_of(timeline.framing, settings)
        pictures: Writes = {
            page.path: partial(
                _write_png, partial(paint, page, sheet.settings), picture_mark(mark, page.path), framing
            )
            for page in sheet.pages
        }
        versions: list[Channel | Skin] = [*channels_of(settings), *skins]
        for version, page in product(versions, sheet.pages):
            file, draw = version.page_beside(page.path), partial(paint, page, sheet.settings, version)
            if folded(file.name) in (folded(taken.name) for taken in pictures):
                raise CharacterGANError(f"Two pictures would be called {file.name}. Rename the skin's file.")
            pictures[file] = partial(_write_png, draw, picture_mark(mark, file), "")
        texts |= DATA_WRITERS[settings.format](sheet)
        if settings.format == "godot" and boxed:
            texts |= godot_scene.data_files(sheet)
    else:
        pictures = _clip_pictures(timeline, path, settings.format, mark)
    previews = [path.with_suffix(".html")] if sheet and settings.preview else []
    files = (*pictures, *texts, *previews)
    for clash in (file for file in files if file.resolve() in sources):
        raise CharacterGANError(f"{clash} is one of the frames. Choose another name for the export.")
    require_ours(files, path)

    # All at once, since new pages with the old data would show the wrong pixels.
    with replacing_all([*pictures, *texts]) as scratch, ThreadPoolExecutor(2) as encoders:
        for done, _ in enumerate(encoders.map(lambda file: pictures[file](scratch[file]), pictures), 1):
            report(0.3 + 0.7 * done / len(pictures))
        for file, text in texts.items():
            scratch[file].write_bytes(text.encode())
    if sheet and previews:
        write_whole(previews[0], preview.page(sheet).encode())
    remove_stale(path, mark, files)

    warnings = list(aseprite.warnings(sheet, settings)) if sheet and settings.format == "aseprite" else []
    if last and last.moved_to(timeline.framing.pivot) != timeline.framing:
        warnings.append(
            f"The frames no longer fit the last cell, {last}. It is now {timeline.framing}. "
            "If you sliced the sheet by cell size, slice it again."
        )
    if settings.needs_parts:
        warnings += models.warnings(clips, renderers)
    if channels_of(settings) and not sheet:
        warnings.append(f"No normal map is written, since {settings.format} is not a sheet's format.")
    if boxed and not texts:
        warnings.append(f"No hitboxes are written, since {settings.format} has no data file.")
    pages = sheet.pages if sheet else ()
    covered = sum(rect.width * rect.height for page in pages for _, _, rect in page.contents)
    return Export(
        files,
        sum(len(track.sprites) for track in timeline.tracks),
        (timeline.canvas.width, timeline.canvas.height),
        timeline.pivot,
        len(pages),
        covered / max(sum(page.width * page.height for page in pages), 1),
        (*warnings, *_missing_views(clips)),
    )


def _missing_views(clips: Sequence[Clip]) -> list[str]:
    present = {(clip.name, clip.view) for clip in clips}
    names = dict.fromkeys(clip.name for clip in clips if clip.view)
    views = dict.fromkeys(clip.view for clip in clips if clip.view)
    return [
        f"The view {view!r} has no clip {name!r}."
        for view in views
        for name in names
        if (name, view) not in present
    ]


def _clip_pictures(timeline: Timeline, path: Path, suffix: str, mark: str) -> Writes:
    """An animation for each clip, or a PNG for each frame."""
    writes: Writes = {}
    taken: set[str] = set()
    for track in timeline.tracks:
        name = file_name(f"{path.stem}-{track.name}")
        while folded(name) in taken:
            name += "_"
        taken.add(folded(name))
        draw = partial(_draw, timeline, track)
        if suffix == "png":  # a sequence has no durations, so a held frame is repeated
            shown = [index for index, length in enumerate(track.lengths()) for _ in range(length)]
            for number, index in enumerate(shown, 1):
                file = path.with_name(f"{name}-{number:04}.png")
                writes[file] = partial(_write_png, partial(draw, index), picture_mark(mark, file), "")
        else:
            alone = len(timeline.tracks) == 1 and path.suffix.lower() == f".{suffix}"
            file = path if alone else path.with_name(f"{name}.{suffix}")
            times = [start / track.clip.fps for start in track.starts]
            writes[file] = partial(
                WRITERS[f".{suffix}"],
                draw=partial(map, draw),
                times=times,
                loop=track.clip.loop,
                comment=picture_mark(mark, file),
            )
    return writes


def _draw(timeline: Timeline, track: Track, index: int) -> Pixels:
    return track.sprites[index].on(timeline.canvas)


def _write_png(draw: Callable[[], Pixels], mark: str, framing: str, path: Path) -> None:
    info = PngInfo()
    info.add_text("Software", mark)
    Image.fromarray(draw()).save(png := io.BytesIO(), "PNG", pnginfo=info, compress_level=4)
    path.write_bytes(with_note(png.getvalue(), framing.encode()))
