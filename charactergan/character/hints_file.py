"""parts.csv: spots of the drawings, each with the part that it shows. Its rows are those of keypoints.csv."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from charactergan.character.character import Drawing, Hint
from charactergan.character.layout import HINTS_FILE, file_called, picture_called, picture_names
from charactergan.character.marks import Mark
from charactergan.character.poses_file import read_marks
from charactergan.character.problems import Problems
from charactergan.core.limits import MAX_NAMED_PARTS
from charactergan.core.names import folded
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError

NEAR_THE_FIGURE = 3  # pixels; a brush stroke runs over the outline, and such spots say nothing
TYPO = 0.85  # a name that is this like a keypoint's is not meant as a new part


def with_hints(
    folder: Path, skeleton: Skeleton, drawings: Sequence[Drawing], problems: Problems
) -> tuple[Drawing, ...]:
    path, by_name = file_called(folder, HINTS_FILE), {drawing.name: drawing for drawing in drawings}
    hints: dict[str, list[Hint]] = {name: [] for name in by_name}
    with problems.noting():
        marks, pictures = (
            read_marks(path, problems) if path.exists() and path.stat().st_size else [],
            picture_names(folder),
        )
        _check_names(path, marks, skeleton, problems)
        meant = {name: picture_called(name, pictures) for name in {mark.pose for mark in marks}}
        for mark in {mark.pose: mark for mark in reversed(marks) if not meant[mark.pose]}.values():
            problems.warnings.append(
                f'{mark.place}: there is no picture "{mark.pose}", so its spots are not used.'
            )
        for mark in marks:
            if not mark.point:
                problems.errors.append(f"{mark.place}: a spot needs both x and y.")
            elif (name := meant[mark.pose]) in by_name and _is_on(by_name[name], mark.point):
                hints[name].append(Hint(mark.keypoint, complex(*mark.point)))
    return tuple(replace(drawing, hints=tuple(hints[drawing.name])) for drawing in drawings)


def _check_names(path: Path, marks: Sequence[Mark], skeleton: Skeleton, problems: Problems) -> None:
    keypoints = {folded(name): name for name in skeleton.keypoints}
    new = {folded(mark.keypoint): mark for mark in reversed(marks) if folded(mark.keypoint) not in keypoints}
    if len(new) > MAX_NAMED_PARTS:
        raise CharacterGANError(f"{path}: it names {len(new)} parts, and the limit is {MAX_NAMED_PARTS}.")
    for mark in new.values():
        with problems.noting(mark.place):
            check_part_name(mark.keypoint, skeleton)


def check_part_name(name: str, skeleton: Skeleton) -> None:
    """Of a part with no keypoint."""
    keypoints = {folded(keypoint): keypoint for keypoint in skeleton.keypoints}
    if not name or folded(name) in keypoints or {":", "@"} & set(name):
        raise CharacterGANError(
            f'A new part cannot be called "{name}". It needs its own name, without : or @.'
        )
    for close in get_close_matches(folded(name), keypoints, 1, TYPO):
        raise CharacterGANError(
            f'there is no keypoint "{name}". If it is not {keypoints[close]}, '
            "but a part of its own, give it a name that is less alike."
        )


def _is_on(drawing: Drawing, point: tuple[float, float]) -> bool:
    (left, top), (right, bottom) = (
        np.add(point, side * NEAR_THE_FIGURE).astype(int).clip(min=0) for side in (-1, 1)
    )
    return bool(drawing.pixels[top : bottom + 1, left : right + 1, 3].any()) and min(point) > -NEAR_THE_FIGURE
