"""Writing a clip folder again. Only this clip's own, unedited frames are replaced."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from charactergan.character.layout import PICTURE_SUFFIXES
from charactergan.character.pictures import encode_png, read_picture
from charactergan.core.canvas import Canvas
from charactergan.core.files import write_whole
from charactergan.core.names import file_name, folded
from charactergan.core.png_note import note_in, with_note
from charactergan.core.pose import Pose
from charactergan.core.prefetch import prefetched
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError
from charactergan.rendering.frame import Frame
from charactergan.sheets.clip import DEFAULT_FPS
from charactergan.sheets.clip_record import RECORD, Record, Source, read_record, write_record

NOT_FOLDERS = (*PICTURE_SUFFIXES, ".apng", ".mp4", ".mov", ".webm", ".avi")
ENCODERS = 2  # threads; a PNG takes a sixth of the time of its frame
MOST_NAMED = 5


@dataclass(frozen=True)
class Job:
    sources: tuple[Source, ...]  # frames that were drawn from others are another clip's
    recipes: Mapping[str, str]  # by each frame's name, in playing order: a digest of all that decides it
    canvas: Canvas
    skeleton: Skeleton
    loop: bool | None = None  # None keeps what the folder's record says
    fps: float | None = None
    events: Sequence[tuple[int, str]] = ()  # by frame; those that were typed into the record stay too


def write_frames(folder: Path, job: Job, frames: Iterable[Frame]) -> list[str]:
    """Write a PNG for each of the job's names. Returns the retouched files that stay as frames of the clip.

    All is checked before the first frame is asked for, and each frame is encoded while the next is drawn.
    """
    if folder.suffix.lower() in NOT_FOLDERS and not folder.is_dir():
        raise CharacterGANError(
            f"{folder}: the output is a folder of frames. `animate` can also write a .gif or a .webp."
        )
    recipes = dict(zip(_file_names(list(job.recipes)), job.recipes.values(), strict=True))
    sources = [source.entry(folder) for source in job.sources]
    earlier = read_record(folder) if (folder / RECORD).exists() else {"frames": [], "sources": sources}
    present = [file for file in {*earlier["frames"], *earlier.get("drawn", ())} if _is_in(folder, file)]
    if present:
        _require_same_clip(folder, earlier, sources, recipes)
    unedited = {file for file in present if _is_unedited(folder / file, earlier)}
    kept = _retouched(folder, earlier, recipes, unedited)

    given = [{"name": name, "frame": frame} for frame, name in job.events]
    typed = [e for e in earlier.get("events", []) if e not in (*given, *earlier.get("poses_events", ()))]
    record = {
        "loop": earlier.get("loop", False) if job.loop is None else job.loop,
        "fps": job.fps or earlier.get("fps", DEFAULT_FPS),
        "events": [*typed, *given],
        "poses_events": given,
    }
    # Claimed first, so that after an interruption the next run still knows which files are its own.
    claim = {"unfinished": True, "frames": sorted({*unedited, *recipes}), "drawn": kept}
    write_record(folder, record | claim | ({"sources": sources} if "sources" in earlier else {}))
    for stale in unedited.difference(recipes):
        (folder / stale).unlink(missing_ok=True)

    def write(drawn: tuple[str, Frame]) -> Pose:
        file, frame = drawn
        if file not in kept:
            write_whole(folder / file, with_note(encode_png(frame.on(job.canvas)), _note(file)))
        return frame.pose

    written = prefetched(write, zip(recipes, frames, strict=True), ENCODERS)
    poses = [asdict(pose) | {"points": _points(pose)} for pose in written]
    record |= {"frames": list(recipes), "origin": [int(job.canvas.left), int(job.canvas.top)]}
    record |= {"sources": sources, "drawn": recipes, "skeleton": asdict(job.skeleton), "poses": poses}
    write_record(folder, record)
    return list(kept)


def _require_same_clip(folder: Path, earlier: Record, sources: list[list[str]], files: Iterable[str]) -> None:
    for (path, digest), (new_path, new_digest) in zip(earlier.get("sources", ()), sources, strict=False):
        if path != new_path and digest != new_digest:
            raise CharacterGANError(
                f"{folder} holds another clip, drawn from {Path(str(path)).name}. "
                "Choose another folder, or delete that one first."
            )
    if "sources" not in earlier and set(earlier["frames"]).isdisjoint(files):
        raise CharacterGANError(
            f"{folder} holds another clip. Choose another folder, or delete that one first."
        )


def _is_in(folder: Path, file: str) -> bool:
    return Path(file).name == file and (folder / file).is_file()


def _note(file: str) -> bytes:
    """The file's own name, so that a frame which was copied over another counts as an edit."""
    return folded(file).encode("ascii", "backslashreplace")


def _is_unedited(path: Path, earlier: Record) -> bool:
    data = path.read_bytes()
    if (note := note_in(data)) or "sources" in earlier:
        return note == _note(path.name)
    # Release 0.2.0 wrote no note, but no paint program compresses a picture to the very bytes that we do.
    try:
        return data == encode_png(read_picture(path))
    except CharacterGANError:
        return False


def _retouched(
    folder: Path, earlier: Record, recipes: Mapping[str, str], unedited: set[str]
) -> dict[str, str]:
    """Those that still show what is asked for, with their recipes. Any other file in the way is refused."""
    spellings = {folded(file): file for file in unedited}  # a disk may ignore letter case
    in_the_way = [
        file
        for file in recipes
        if (folder / file).exists()
        and not (folded(file) in spellings and (folder / file).samefile(folder / spellings[folded(file)]))
    ]
    for file in in_the_way:
        if file not in earlier["frames"] and file not in earlier.get("drawn", ()):
            raise CharacterGANError(
                f"{folder / file} is in the way, and no earlier run wrote it. Choose another folder."
            )
    if outdated := [file for file in in_the_way if earlier.get("drawn", {}).get(file) != recipes[file]]:
        more = f" and {len(outdated) - MOST_NAMED} more" if len(outdated) > MOST_NAMED else ""
        raise CharacterGANError(
            f"{folder}: you have retouched {', '.join(outdated[:MOST_NAMED])}{more}, and the pose, model or "
            "canvas may have changed since. Move your work out of the folder, or choose another folder."
        )
    return {file: recipes[file] for file in in_the_way}


def _file_names(names: Sequence[str]) -> list[str]:
    files: dict[str, tuple[str, str]] = {}
    for name in names:
        stem, dot, extension = name.rpartition(".")
        file = file_name(stem if (dot + extension).lower() in PICTURE_SUFFIXES else name) + ".png"
        if folded(file) in files:
            other = files[folded(file)][0]
            raise CharacterGANError(
                f'The poses "{other}" and "{name}" would both be written as {file}. Rename one.'
            )
        files[folded(file)] = name, file
    return [file for _, file in files.values()]


def _points(pose: Pose) -> list[list[float | None]]:
    return [
        [None, None] if hidden else point
        for point, hidden in zip(pose.points.tolist(), pose.hidden, strict=True)
    ]
