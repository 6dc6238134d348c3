"""Opening a character folder, and finding everything that is wrong with it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from charactergan.character.character import Character, Drawing
from charactergan.character.cutting.backdrop import find_backdrop
from charactergan.character.cutting.cutout import bones_of, cut_out, refuse_uncut
from charactergan.character.drawing_settings import DrawingSettings
from charactergan.character.hints_file import with_hints
from charactergan.character.label_formats.table import FORMATS
from charactergan.character.label_warnings import label_warnings, skeleton_errors
from charactergan.character.labels import Labels, gather_labels
from charactergan.character.layered.stored import stored_layers
from charactergan.character.layout import (
    BONES_FILE,
    DRAWING_SETTINGS_FILE,
    LABELS_FILE,
    drawings_folder,
    file_called,
)
from charactergan.character.marks import Mark, refuse_one_spot
from charactergan.character.pictures import read_picture, stored_size
from charactergan.character.problems import Problems
from charactergan.core.canvas import Canvas, Pixels, reframed, union
from charactergan.core.limits import MAX_CHARACTER_PIXELS, MAX_DRAWING_SIDE
from charactergan.core.masks import extent
from charactergan.core.names import folded
from charactergan.errors import CharacterGANError

OFF_THE_FIGURE = 0.06  # of the figure's longer side


def read_character(folder: Path, exclude: Iterable[str | Path] = ()) -> Character:
    """The folder's labelled drawings, cut out, on one canvas."""
    problems = Problems()
    character = inspect_character(folder, problems, exclude)
    problems.raise_errors()
    return character


def inspect_character(folder: Path, problems: Problems, exclude: Iterable[str | Path] = ()) -> Character:
    """As much of the character as can be read, which may be no drawing at all. The rest is in `problems`."""
    folder = drawings_folder(folder)
    labels, marks = gather_labels(folder, problems, exclude)
    settings = DrawingSettings()
    with problems.noting():
        settings = DrawingSettings.read(folder, labels.poses)
    _check_labels(folder, labels, marks, settings, problems)
    pictures = read_drawings(folder, labels.labelled, problems)
    for name, picture in pictures.items():
        with problems.noting():
            _check_stated_size(picture, marks[name])
    drawings = tuple(
        replace(each, art_layers=stored_layers(folder / each.name, each.pixels, problems.warnings.append))
        for each in (_on_one_canvas(folder, labels, pictures, problems) if pictures else ())
    )
    for drawing in drawings:
        with problems.noting():
            _check_figure(folder / drawing.name, drawing.pixels, marks[drawing.name], problems)
    return Character(
        labels.skeleton, with_hints(folder, labels.skeleton, drawings, problems), folder, settings.rest
    )


def read_drawings(folder: Path, names: Iterable[str], problems: Problems) -> dict[str, Pixels]:
    """The pictures that can be read, uncut. Their sizes are checked before any is decoded."""
    sizes, pictures = {}, {}
    for name in names:
        with problems.noting():
            sizes[name] = stored_size(folder / name, MAX_DRAWING_SIDE)
    refuse_too_many_pixels(folder, list(sizes.values()))
    for name in sizes:
        with problems.noting():
            pictures[name] = read_picture(folder / name)
    return pictures


def refuse_too_many_pixels(place: Path, sizes: Sequence[tuple[int, int]]) -> None:
    width, height = map(max, zip((0, 0), *sizes, strict=True))
    if len(sizes) * width * height > MAX_CHARACTER_PIXELS:
        raise CharacterGANError(
            f"{place}: {len(sizes)} drawings of {width} x {height} are more than the limit of "
            f"{MAX_CHARACTER_PIXELS // 10**6} million pixels in all. Use fewer or smaller drawings."
        )


def _on_one_canvas(
    folder: Path, labels: Labels, pictures: dict[str, Pixels], problems: Problems
) -> tuple[Drawing, ...]:
    cuts = cut_out(
        list(pictures.values()), [bones_of(labels.skeleton, labels.poses[name]) for name in pictures]
    )
    boxes = [Canvas.of(cut) for cut in cuts]
    canvas = union(boxes)
    drawings = []
    for (name, picture), cut, box in zip(pictures.items(), cuts, boxes, strict=True):
        with problems.noting():
            refuse_uncut(folder / name, picture, cut)
        backdrop = find_backdrop(picture)
        original = None if cut is picture else reframed(picture, box, canvas)
        drawings.append(Drawing(name, reframed(cut, box, canvas), labels.poses[name], backdrop, original))
    return tuple(drawings)


def _check_labels(
    folder: Path, labels: Labels, marks: dict[str, list[Mark]], settings: DrawingSettings, problems: Problems
) -> None:
    skeleton, labelled = labels.skeleton, labels.labelled
    for name in labels.orphans:
        problems.errors.append(f'{marks[name][0].place}: there is no picture "{name}" in {folder}.')
    if not labelled:
        if not problems.errors:
            tools = ", ".join(label_format.title for label_format in FORMATS)
            lacking = f"labels ({LABELS_FILE}, or a file from {tools})" if labels.poses else "drawings"
            problems.errors.append(f"{folder}: there are no {lacking}.")
        return
    bones_file = file_called(folder, BONES_FILE)
    cure = "" if bones_file.exists() else " Write this file, with a row such as Head,Neck for each bone."
    problems.errors += [f"{bones_file}: {error}{cure}" for error in skeleton_errors(skeleton)]
    if unused := labels.never_placed:
        problems.errors.append(f"{folder}: the skeleton has {', '.join(unused)}, which no drawing places.")
    for name in labelled:
        with problems.noting():
            refuse_one_spot(marks[name])
    if unlabelled := [name for name in labels.poses if name not in labelled]:
        problems.warnings.append(f"{folder}: left out, for want of labels: {', '.join(unlabelled)}.")
    if settings.rest and settings.rest not in labelled:
        problems.warnings.append(
            f'{folder / DRAWING_SETTINGS_FILE}: "{settings.rest}" is not among the labelled drawings, '
            "so another gives the rest pose."
        )
    for warning in settings.standing(label_warnings(labels), labels):
        concerned = {folded(skeleton.keypoints[k]) for k in warning.keypoints}
        own = marks[warning.drawing]
        place = next((mark for mark in own if folded(mark.keypoint) in concerned), own[0]).place
        problems.warnings.append(f"{place}: {warning.drawing}: {warning.text}")


def _check_stated_size(picture: Pixels, marks: Iterable[Mark]) -> None:
    height, width = picture.shape[:2]
    for mark in marks:
        if mark.picture_size not in (None, (width, height)):
            stated = " x ".join(map(str, mark.picture_size or ()))
            raise CharacterGANError(
                f"{mark.place}: {mark.pose} was {stated} when it was labelled, but is {width} x {height} now."
            )


def _check_figure(path: Path, pixels: Pixels, marks: Iterable[Mark], problems: Problems) -> None:
    figure = pixels[..., 3] > 25
    if not figure.any():
        raise CharacterGANError(f"{path}: the drawing is blank.")
    reach = max(OFF_THE_FIGURE * extent(figure), 2)
    distances = cv2.distanceTransform((~figure).view(np.uint8), cv2.DIST_L2, 3)

    def is_off(point: tuple[float, float]) -> bool:
        x, y = np.clip(point, 0, np.array(figure.shape[::-1]) - 1).astype(int)
        return distances[y, x] + np.hypot(point[0] - x, point[1] - y) > reach

    placed = [(mark, is_off(mark.point)) for mark in marks if mark.point and mark.is_keypoint]
    off = [mark for mark, is_astray in placed if is_astray]
    if 2 * len(off) > len(placed):
        raise CharacterGANError(
            f"{off[0].place}: most keypoints of {path.name} lie off the figure. "
            "Coordinates are pixels from the picture's top left corner."
        )
    problems.warnings += [f"{mark.place}: {path.name}: {mark.keypoint} lies off the figure." for mark in off]
