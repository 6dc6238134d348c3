"""A clip on disk: a folder of frames, with a `clip.json` if we wrote it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from charactergan.character.layout import PICTURE_SUFFIXES, files_in
from charactergan.character.pictures import is_animation, write_png
from charactergan.core.canvas import Canvas
from charactergan.core.files import write_whole
from charactergan.core.from_json import pose_from_json, skeleton_from_json
from charactergan.core.names import file_name, folded
from charactergan.core.pose import Pose
from charactergan.core.prefetch import prefetched
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError
from charactergan.rendering.frame import Frame
from charactergan.sheets.clip import DEFAULT_FPS, Clip, Event
from charactergan.sheets.ownership import is_sheet

RECORD = "clip.json"
VERSION_KEY, VERSION = "charactergan_clip", 1
NOT_FOLDERS = (*PICTURE_SUFFIXES, ".apng", ".mp4", ".mov", ".webm", ".avi")
ENCODERS = 2  # threads; a PNG takes a sixth of the time of its frame


def write_frames(
    folder: Path,
    names: Sequence[str],
    frames: Iterable[Frame],
    canvas: Canvas,
    skeleton: Skeleton,
    loop: bool = False,
    fps: float = DEFAULT_FPS,
) -> list[Path]:
    """Write a PNG on `canvas` for each name, in place of the frames that an earlier run left.

    Names are checked before the first frame is asked for, and each frame is encoded while the next is drawn.
    """
    if folder.suffix.lower() in NOT_FOLDERS and not folder.is_dir():
        raise CharacterGANError(
            f"{folder}: the output is a folder of frames. `animate` can also write a .gif or a .webp."
        )
    files = _file_names(names)
    earlier = _read_record(folder) if (folder / RECORD).exists() else {"frames": []}
    ours = set(earlier["frames"])
    for file in files:
        if file not in ours and (folder / file).exists() and not _is_among(folder, file, ours):
            raise CharacterGANError(
                f"{folder / file} is in the way, and no earlier run wrote it. Choose another folder."
            )
    record = {VERSION_KEY: VERSION, "loop": loop, "fps": fps, "events": earlier.get("events", [])}
    # Claimed first, so that after an interruption the next run still knows which files are its own.
    _write_record(folder, record | {"unfinished": True, "frames": sorted({*ours, *files})})
    for stale in ours.difference(files):
        (folder / stale).unlink(missing_ok=True)

    def write(drawn: tuple[str, Frame]) -> Pose:
        file, frame = drawn
        write_png(folder / file, frame.on(canvas))
        return frame.pose

    written = prefetched(write, zip(files, frames, strict=True), ENCODERS)
    poses = [asdict(pose) | {"points": _points(pose)} for pose in written]
    record |= {"frames": files, "origin": [int(canvas.left), int(canvas.top)], "skeleton": asdict(skeleton)}
    _write_record(folder, record | {"poses": poses})
    return [folder / file for file in files]


def read_clip(folder: Path) -> tuple[Clip, list[Path]]:
    """The clip, and the pictures in the folder that its `clip.json` does not list."""
    if not folder.is_dir():
        raise CharacterGANError(f"{folder}: there is no such folder. A clip is a folder of frames.")
    pictures = [
        path for path in files_in(folder) if path.suffix.lower() in PICTURE_SUFFIXES and not is_sheet(path)
    ]
    if not pictures:
        raise CharacterGANError(f"{folder}: there are no frames in this folder.")
    clip = Clip(folder.absolute().name if folder.name != ".." else folder.resolve().name, tuple(pictures))
    if not (folder / RECORD).exists():
        for animation in filter(is_animation, pictures):
            raise CharacterGANError(
                f"{animation} is an animation. A clip's folder holds one picture a frame."
            )
        return clip, []
    record = _read_record(folder)
    if record.get("unfinished"):
        raise CharacterGANError(f"{folder}: the run that wrote these frames did not finish. Run it again.")
    try:
        clip = _described(clip, folder, record)
    except CharacterGANError as error:
        raise CharacterGANError(f"{folder / RECORD}: {error}") from None
    except (LookupError, TypeError, ValueError, OverflowError, AttributeError) as error:
        raise CharacterGANError(f"{folder / RECORD}: an entry is missing or wrong ({error}).") from None
    listed = {folded(frame.name) for frame in clip.frames}
    return clip, [picture for picture in pictures if folded(picture.name) not in listed]


def _described(clip: Clip, folder: Path, record: dict[str, Any]) -> Clip:
    """Frames that the animator has deleted are left out, and events stay with the frames that remain."""
    kept = [index for index, file in enumerate(record["frames"]) if (folder / file).exists()]
    if not isinstance(record["loop"], bool):
        raise ValueError("loop is true or false, without quotes")
    events = [Event(str(event["name"]), int(event["frame"])) for event in record["events"]]
    skeleton = skeleton_from_json(record["skeleton"])
    poses = [pose_from_json(skeleton, pose) for pose in record["poses"]]
    left, top = map(int, record["origin"])
    frames = tuple(folder / file for file in record["frames"])
    whole = Clip(
        clip.name,
        frames,
        record["loop"],
        float(record["fps"]),
        1,
        tuple(events),
        (left, top),
        skeleton,
        tuple(poses),
    )
    return replace(
        whole,
        frames=tuple(frames[index] for index in kept),
        poses=tuple(poses[index] for index in kept),
        events=tuple(replace(e, frame=int(np.searchsorted(kept[:-1], e.frame))) for e in events),
    )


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


def _is_among(folder: Path, file: str, others: set[str]) -> bool:
    """Whether it is one of them under another spelling, on a disk that ignores letter case."""
    alike = (folder / other for other in others if folded(other) == folded(file))
    return any(path.exists() and path.samefile(folder / file) for path in alike)


def _points(pose: Pose) -> list[list[float | None]]:
    return [
        [None, None] if hidden else point
        for point, hidden in zip(pose.points.tolist(), pose.hidden, strict=True)
    ]


def _read_record(folder: Path) -> dict[str, Any]:
    path = folder / RECORD
    try:
        record = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise CharacterGANError(f"{path}: not JSON ({error}).") from None
    if not isinstance(record, dict) or VERSION_KEY not in record:
        raise CharacterGANError(f"{path} is not CharacterGAN's. Move it, or choose another folder.")
    if record[VERSION_KEY] != VERSION:
        raise CharacterGANError(f"{path}: a newer CharacterGAN wrote this clip. Update to open it.")
    files = record.get("frames")
    if not isinstance(files, list) or not all(
        isinstance(f, str) and Path(f).name == f and f.endswith(".png") for f in files
    ):
        raise CharacterGANError(f'{path}: "frames" must list the names of PNG files in this folder.')
    return record


def _write_record(folder: Path, record: dict[str, Any]) -> None:
    """One entry a line, so that the few which people edit are at the top."""
    lines = (f" {json.dumps(key)}: {json.dumps(value, default=int)}" for key, value in record.items())
    write_whole(folder / RECORD, ("{\n" + ",\n".join(lines) + "\n}\n").encode())
