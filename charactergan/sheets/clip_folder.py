"""Reading a clip: a folder of frames, with a `clip.json` if we wrote it."""

from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from charactergan.character.layout import PICTURE_SUFFIXES, files_in
from charactergan.character.pictures import is_animation
from charactergan.core.from_json import pose_from_json, skeleton_from_json
from charactergan.core.names import folded, natural_order
from charactergan.errors import CharacterGANError
from charactergan.model.info import read_info
from charactergan.model.versions import kept_with
from charactergan.sheets.clip import Clip, Event
from charactergan.sheets.clip_record import RECORD, read_record
from charactergan.sheets.ownership import is_sheet


def clip_folders(folder: Path) -> list[Path]:
    """The clips in a view's folder, or that folder if it is a clip itself."""
    if (folder / RECORD).exists() or not folder.is_dir():
        return [folder]
    inner = [path for path in folder.iterdir() if not path.name.startswith(".") and _pictures(path)]
    return sorted(inner, key=lambda path: natural_order(path.name)) or [folder]


def _pictures(folder: Path) -> list[Path]:
    return [
        path for path in files_in(folder) if path.suffix.lower() in PICTURE_SUFFIXES and not is_sheet(path)
    ]


def read_clip(folder: Path) -> tuple[Clip, list[Path]]:
    """The clip, and the pictures in the folder that its `clip.json` does not list."""
    if not folder.is_dir():
        raise CharacterGANError(f"{folder}: there is no such folder. A clip is a folder of frames.")
    pictures = _pictures(folder)
    if not pictures:
        raise CharacterGANError(f"{folder}: there are no frames in this folder.")
    clip = Clip(folder.absolute().name if folder.name != ".." else folder.resolve().name, tuple(pictures))
    if not (folder / RECORD).exists():
        for animation in filter(is_animation, pictures):
            raise CharacterGANError(
                f"{animation} is an animation. A clip's folder holds one picture a frame."
            )
        return clip, []
    record = read_record(folder)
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


def model_that_drew(folder: Path) -> Path | None:
    """None for a plain folder of pictures, and for one of release 0.2.0, which noted no model."""
    sources = read_record(folder).get("sources", []) if (folder / RECORD).exists() else []
    if len(sources) < 2:
        return None
    model, fingerprint = folder.resolve() / str(sources[1][0]), str(sources[1][1])
    for version in (model, kept_with(model, fingerprint)):
        if version and version.is_file() and read_info(version).fingerprint == fingerprint:
            return version
    raise CharacterGANError(
        f"{folder}: {model.name}, which drew these frames, has moved or changed, and its parts are needed. "
        "Render the clip again."
    )


def _described(clip: Clip, folder: Path, record: dict[str, Any]) -> Clip:
    """Frames that the animator has deleted are left out, and events stay with the frames that remain."""
    kept = [index for index, file in enumerate(record["frames"]) if (folder / file).exists()]
    if not isinstance(record["loop"], bool):
        raise ValueError("loop is true or false, without quotes")
    events = [Event(str(event["name"]), int(event["frame"])) for event in record["events"]]
    skeleton = skeleton_from_json(record["skeleton"])
    drawn = dict(zip(record.get("drawn", record["frames"]), record["poses"], strict=True))
    # A frame that the animator has added to the list takes the pose of the one before it.
    listed = accumulate(
        record["frames"], lambda pose, file: drawn.get(file, pose), initial=record["poses"][0]
    )
    poses = [pose_from_json(skeleton, pose) for pose in listed][1:]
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
