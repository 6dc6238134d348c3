"""A model with the pictures that its folder's attachments.csv lists."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from charactergan.attaching.patches import patch_of
from charactergan.attaching.rigids import held_as_drawn, rigid_of
from charactergan.character.attachments.repainting import Drawings
from charactergan.character.attachments.table import Entry, keypoint_of, read_entries, switches_of
from charactergan.character.labels import read_labels
from charactergan.character.layout import drawings_folder
from charactergan.character.part_settings import read_part_settings
from charactergan.character.pictures import read_picture, stored_size
from charactergan.character.problems import Problems
from charactergan.core.limits import MAX_CHARACTER_PIXELS, MAX_DRAWING_SIDE
from charactergan.core.names import folded
from charactergan.core.switches import Switch
from charactergan.errors import CharacterGANError
from charactergan.model.attachments import Attachment, Attachments
from charactergan.model.model import Model
from charactergan.model.model_file import load_model, save_attachments
from charactergan.parts.repainting import with_kept_paint_on_patches
from charactergan.parts.settings import with_part_switches
from charactergan.rendering.renderer import Renderer


def attach(model: Path | str, folder: Path | str) -> tuple[Switch, ...]:
    """Put the folder's pictures into the model file, in place of those that it had."""
    attached = with_attachments(load_model(Path(model)), Path(folder))
    save_attachments(Path(model), attached)
    return attached.info.skeleton.switches


def with_attachments(model: Model, folder: Path, added: Sequence[Entry] = ()) -> Model:
    """`added` count as further rows, each in place of the one with its label."""
    folder, problems = drawings_folder(folder), Problems()
    entries = list({entry.key: entry for entry in (*read_entries(folder, problems), *added)}.values())
    skeleton, renderer = model.info.skeleton, Renderer(model)
    switches = switches_of(entries, problems)
    problems.raise_errors()
    _refuse_too_many_pixels(folder, entries, problems)
    drawings = cache(lambda: Drawings(folder, read_labels(folder).with_skeleton(skeleton)))

    def made(entry: Entry) -> Attachment:
        keypoint, picture = keypoint_of(entry, skeleton), read_picture(entry.path, MAX_DRAWING_SIDE)
        if entry.kind == "patch":
            return patch_of(renderer, drawings().repainting(entry, picture), keypoint)
        if entry.kind == "prop" and entry.drawing:
            return held_as_drawn(renderer, entry, picture, keypoint, drawings().pose_under(entry, picture))
        return rigid_of(entry, picture, keypoint)

    attachments: Attachments = {}
    for entry in entries:
        with problems.noting(entry.place):
            attachments[switches[folded(entry.switch)].name, entry.state] = made(entry)
    problems.raise_errors()
    info = replace(model.info, skeleton=replace(skeleton, switches=tuple(switches.values())))
    model = with_kept_paint_on_patches(replace(model, info=info, attachments=attachments), folder)
    return with_part_switches(model, read_part_settings(folder))


def attached_again(model: Model, folder: Path | None) -> Model:
    """For training. A picture that was spoilt since it began must not cost the run, so the earlier stay."""
    try:
        return with_attachments(model, folder) if folder else model
    except CharacterGANError as error:
        print(f"Warning: the attachments are as they were when training began. {error}", file=sys.stderr)
        return model


def _refuse_too_many_pixels(folder: Path, entries: Sequence[Entry], problems: Problems) -> None:
    total = 0
    for entry in entries:
        with problems.noting(entry.place):
            width, height = stored_size(entry.path, MAX_DRAWING_SIDE)
            total += width * height
    problems.raise_errors()
    if total > MAX_CHARACTER_PIXELS:
        raise CharacterGANError(
            f"{folder}: the attachments have more than the limit of {MAX_CHARACTER_PIXELS // 10**6} million "
            "pixels in all. Use fewer or smaller pictures."
        )
