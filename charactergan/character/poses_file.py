"""Poses as CSV, one `label[:state][@layer],x,y,file` row per keypoint. Needs only numpy.

A switch that shows a picture has a row too: `(switch):state[@layer],[turn],,file`. So have an end's
`(turn):keypoint,degrees,,file` and `(scale):keypoint,along,across,file`, and `(squash),width,height,file`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from charactergan.character.marks import (
    MIRRORED,
    SCALE,
    SQUASH,
    TURN,
    Mark,
    group_marks,
    is_transform,
    pose_from,
    refuse_one_spot,
    stated_size,
    too_many_poses,
)
from charactergan.character.number_text import AMBIGUOUS, parse_number
from charactergan.character.problems import Problems
from charactergan.character.table import Row, Table, read_cells, read_rows, write_tables
from charactergan.character.timing import Timing, is_timing, timing_from
from charactergan.core.limits import MAX_FRAMES
from charactergan.core.names import folded
from charactergan.core.pose import Pose
from charactergan.core.pose_limits import check_transforms
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError

Columns = tuple[int, int, int, int]  # of the label, x, y and the file
PLAIN_COLUMNS = (0, 1, 2, 3)
FILE_HEADING = re.compile(r"file|image|drawing|pose|frame")


def read_poses(path: Path, skeleton: Skeleton) -> dict[str, Pose]:
    """The poses in the file's order. A keypoint that has no row is hidden."""
    return read_timed_poses(path, skeleton)[0]


def read_timed_poses(path: Path, skeleton: Skeleton) -> tuple[dict[str, Pose], Timing]:
    problems = Problems()
    rows = read_marks(path, problems)
    groups = group_marks(mark for mark in rows if not is_timing(mark, skeleton))
    timing = timing_from((mark for mark in rows if is_timing(mark, skeleton)), groups, problems)
    poses = {name: pose_from(marks, skeleton, problems) for name, marks in groups.items()}
    for marks in groups.values():
        with problems.noting():
            refuse_one_spot(marks)
    problems.raise_errors()
    if not poses:
        raise CharacterGANError(f"{path}: there are no poses. Each row should read label,x,y,file.")
    return poses, timing


def write_poses(
    path: Path, skeleton: Skeleton, poses: Mapping[str, Pose], timing: Timing | None = None
) -> None:
    rows = (
        chain(_rows(name, pose, skeleton, None), timing.rows(place, name) if timing else ())
        for place, (name, pose) in enumerate(poses.items())
    )
    write_tables({path: chain.from_iterable(rows)})


def is_poses_file(path: Path) -> bool:
    """Whether it begins as `write_poses` would have it, with no title, header or further column."""
    try:
        with closing(read_cells(path, columns=4)) as lines:
            rows = [cells for _, cells in islice(lines, 200) if any(cells)]
    except CharacterGANError:
        return False
    return all(
        len(cells) == 4 and cells[3] and all(not c or parse_number(c) is not None for c in cells[1:3])
        for cells in rows
    )


def by_frame(poses: Iterable[Pose]) -> dict[str, Pose]:
    """A clip's poses under the names that a poses file gives them."""
    return {f"{number:04}": pose for number, pose in enumerate(poses, 1)}


def poses_table(skeleton: Skeleton, poses: Mapping[str, Pose], unplaced: Mapping[str, Set[int]]) -> Table:
    """Every keypoint of every pose, but for those that `unplaced` lists under the pose's name."""
    return (row for name, pose in poses.items() for row in _rows(name, pose, skeleton, unplaced.get(name)))


def _rows(
    name: str, pose: Pose, skeleton: Skeleton, unplaced: Set[int] | None
) -> Iterator[list[str | float]]:
    if pose.mirrored:
        yield [MIRRORED, "", "", name]
    for index, (label, hidden) in enumerate(zip(skeleton.keypoints, pose.hidden, strict=True)):
        if unplaced and index in unplaced:
            continue
        if pose.states[index]:
            label += f":{pose.states[index]}"
        if pose.layers[index] != skeleton.layers[index] or index in pose.pinned:
            label += f"@{pose.layers[index]}"
        yield [label, "", "", name] if hidden else [label, *pose.points[index], name]
    for choice in pose.switches:
        layer = "" if choice.layer is None else f"@{choice.layer}"
        yield [f"({choice.switch}):{choice.state}{layer}", choice.turn or "", "", name]
    check_transforms(pose, skeleton)
    for end in pose.ends:
        label = skeleton.keypoints[end.keypoint]
        if end.turn:
            if not is_transform(Mark("", name, TURN, None, label, turn=end.turn), skeleton):
                raise CharacterGANError(f"{label} cannot be turned while a prop is called turn:{label}.")
            yield [f"{TURN}:{label}", end.turn, "", name]
        if end.scale != (1, 1):
            yield [f"{SCALE}:{label}", *end.scale, name]
    if pose.squash != (1, 1):
        yield [SQUASH, *pose.squash, name]


def read_marks(path: Path, problems: Problems) -> list[Mark]:
    _refuse_too_many(path)
    marks = []
    columns, started, headed = PLAIN_COLUMNS, False, False
    for row in read_rows(path, columns=4):
        if heading := _heading(row):
            columns, headed = heading, True
        elif started or not _is_title(row, columns):
            started = True
            with problems.noting():
                marks.append(_mark(row, columns, headed))
    return marks


def _refuse_too_many(path: Path) -> None:
    """Only the names are looked at, since making marks of a million rows takes a gigabyte."""
    file, spellings, names = PLAIN_COLUMNS[-1], set(), set()
    for line, cells in read_cells(path, columns=4):
        spelling = cells[file] if file < len(cells) else None
        if spelling in spellings:
            continue
        row = Row.of(path, line, cells)
        if heading := _heading(row):
            file = heading[-1]
        elif row.cell(file):
            spellings.add(spelling)
            names.add(folded(row.cell(file)))
            if len(names) > MAX_FRAMES:
                raise too_many_poses(row.place)


def _heading(row: Row) -> Columns | None:
    """The columns that a header names, in whatever order it has them."""
    words = [folded(cell).removesuffix("(px)").removesuffix("[px]").strip(" _:") for cell in row.cells]
    if "x" not in words or "y" not in words or any(parse_number(cell) is not None for cell in row.cells):
        return None
    x, y = words.index("x"), words.index("y")
    others = [column for column, word in enumerate(words) if word and column not in (x, y)]
    file = next((column for column in others if FILE_HEADING.search(words[column])), max(x, y) + 1)
    return next((column for column in others if column != file), 0), x, y, file


def _is_title(row: Row, columns: Columns) -> bool:
    _, x, y, file = map(row.cell, columns)
    return not file and None in (parse_number(x), parse_number(y))


def _mark(row: Row, columns: Columns, headed: bool) -> Mark:
    label, x, y, file = map(row.cell, columns)
    if not file:
        raise CharacterGANError(f"{row.place}: the file is missing. Each row should read label,x,y,file.")
    size = None if headed else stated_size(row.cell(4), row.cell(5))  # as makesense.ai adds it
    if not headed and not size and any(row.cells[4:]):
        raise CharacterGANError(
            f"{row.place}: too many cells for label,x,y,file. Put quotes around a cell that holds a comma."
        )
    if x and not y:  # a turn; a keypoint is refused once the skeleton tells them apart
        return replace(Mark.spelled(row.place, file, label, None), turn=coordinate(row.place, "x", x))
    point = (coordinate(row.place, "x", x), coordinate(row.place, "y", y)) if x or y else None
    return Mark.spelled(row.place, file, label, point, size)


def coordinate(place: str, axis: str, text: str, cure: str = " Empty x and y hide a keypoint.") -> float:
    number = parse_number(text)
    if number is None:
        raise CharacterGANError(f'{place}: {axis} is "{text}", which is not a number.{cure}')
    if AMBIGUOUS.fullmatch(text):
        raise CharacterGANError(
            f'{place}: {axis} is "{text}". Write {text.replace(",", "")} or {text.replace(",", ".")}.'
        )
    return number
