"""The labels of a character folder, finished or not. Needs only numpy, and opens no picture."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from charactergan.character.label_formats.table import read_label_files
from charactergan.character.layout import (
    BONES_FILE,
    LABELS_FILE,
    drawings_folder,
    file_called,
    picture_called,
    picture_names,
)
from charactergan.character.marks import Mark, group_marks, pose_from, with_drawn_states
from charactergan.character.poses_file import is_poses_file, poses_table
from charactergan.character.problems import Problems
from charactergan.character.skeleton_files import read_skeleton, skeleton_tables
from charactergan.character.table import Table, write_tables
from charactergan.core.files import require_replaceable
from charactergan.core.limits import MAX_DRAWINGS
from charactergan.core.names import folded
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError


@dataclass(frozen=True, eq=False)
class Labels:
    skeleton: Skeleton
    poses: dict[str, Pose]  # of every picture; a keypoint that is not placed yet is NaN, like a hidden one
    unplaced: dict[str, frozenset[int]]  # by the name of the pose
    orphans: dict[str, Pose] = field(default_factory=dict)  # their pictures are gone, but may come back

    @property
    def labelled(self) -> dict[str, Pose]:
        return {name: pose for name, pose in self.poses.items() if not pose.hidden.all()}

    @property
    def never_placed(self) -> list[str]:
        """The keypoints that no drawing shows."""
        poses = self.labelled.values()
        return [name for k, name in enumerate(self.skeleton.keypoints) if all(p.hidden[k] for p in poses)]

    def with_pose(self, name: str, pose: Pose, unplaced: Iterable[int] = ()) -> "Labels":
        return replace(
            self, poses=self.poses | {name: pose}, unplaced=self.unplaced | {name: frozenset(unplaced)}
        )

    def with_skeleton(self, skeleton: Skeleton, renamed: Mapping[str, str] | None = None) -> "Labels":
        """The same points under another skeleton. They are kept by name, or by `renamed` (old to new)."""
        renamed = renamed or {}
        old = {folded(name): k for k, name in enumerate(self.skeleton.keypoints) if name not in renamed}
        old |= {folded(renamed[name]): k for k, name in enumerate(self.skeleton.keypoints) if name in renamed}
        sources = [old.get(folded(name)) for name in skeleton.keypoints]
        unplaced = {
            name: frozenset(k for k, source in enumerate(sources) if source is None or source in before)
            for name, before in self.unplaced.items()
        }
        poses, orphans = (
            {name: _moved(pose, self.skeleton, skeleton, sources) for name, pose in group.items()}
            for group in (self.poses, self.orphans)
        )
        return Labels(skeleton, poses, unplaced, orphans)


def read_labels(folder: Path) -> Labels:
    problems = Problems()
    labels, _ = gather_labels(drawings_folder(folder), problems)
    problems.raise_errors()
    return labels


def require_poses_output(path: Path) -> None:
    """A character's labels have the form of a poses file, so they are told by their name and place."""
    if holds_labels(path):
        raise CharacterGANError(f"Writing {path} would lose a character's labels. Choose another name.")
    require_replaceable(path, "poses file", is_poses_file)


def holds_labels(path: Path) -> bool:
    """Whether writing poses there would replace a character's labels, or hide those of another tool."""
    folder, name = path.parent, path.name.lower()
    if not (picture_names(folder) or file_called(folder, BONES_FILE).exists()):
        return False
    if name == LABELS_FILE:
        problems = Problems()
        return bool(read_label_files(folder, problems).marks or problems.errors)
    return name == "parts.csv" and path.exists()


def save_labels(folder: Path, labels: Labels) -> None:
    write_tables(label_tables(drawings_folder(folder), labels))


def label_tables(folder: Path, labels: Labels) -> dict[Path, Table]:
    points = poses_table(labels.skeleton, labels.poses | labels.orphans, labels.unplaced)
    return skeleton_tables(folder, labels.skeleton) | {file_called(folder, LABELS_FILE): points}


def gather_labels(
    folder: Path, problems: Problems, exclude: Iterable[str | Path] = ()
) -> tuple[Labels, dict[str, list[Mark]]]:
    """As much of the labels as can be read, and the marks that each drawing's came from."""
    pictures = picture_names(folder)
    if len(pictures) > MAX_DRAWINGS:
        raise CharacterGANError(f"{folder}: {len(pictures)} pictures, and the limit is {MAX_DRAWINGS}.")
    file = read_label_files(folder, problems)
    named = dict.fromkeys(mark.pose for mark in file.marks)
    if len(named) > 4 * MAX_DRAWINGS:
        raise CharacterGANError(
            f"{folder}: labels for {len(named)} pictures, and the limit is {MAX_DRAWINGS}."
        )
    meant = {name: picture_called(name, pictures) or name for name in named}
    excluded = _excluded(folder, exclude, list(dict.fromkeys([*pictures, *meant.values()])))
    marks = [replace(mark, pose=meant[mark.pose]) for mark in file.marks if meant[mark.pose] not in excluded]

    keypoints = list(dict.fromkeys(mark.keypoint for mark in file.marks if mark.is_keypoint))
    skeleton = with_drawn_states(read_skeleton(folder, keypoints, file.bones, problems), marks)
    groups: dict[str, list[Mark]] = {name: [] for name in pictures if name not in excluded}
    groups |= group_marks(marks)
    poses = {name: pose_from(group, skeleton, problems) for name, group in groups.items()}
    if not file_called(folder, LABELS_FILE).exists():
        poses = _without_shared_pins(poses)
    orphans = {name: poses.pop(name) for name in groups if name not in pictures}
    unplaced = {name: _unplaced(group, skeleton) for name, group in groups.items()}
    return Labels(skeleton, poses, unplaced, orphans), groups


def _without_shared_pins(poses: Mapping[str, Pose]) -> dict[str, Pose]:
    """Other tools have one list of labels for all pictures, so an `@N` in all of them is about no drawing."""
    loose = {k for pose in poses.values() for k in np.flatnonzero(~pose.hidden) if k not in pose.pinned}
    return {name: replace(p, pinned=tuple(k for k in p.pinned if k in loose)) for name, p in poses.items()}


def _excluded(folder: Path, exclude: Iterable[str | Path], drawings: Sequence[str]) -> set[str | None]:
    matches = {str(name): picture_called(str(name), drawings) for name in exclude}
    if unknown := [name for name, match in matches.items() if match is None]:
        raise CharacterGANError(
            f"{folder}: there is no drawing {', '.join(unknown)} to exclude. It has {', '.join(drawings)}."
        )
    return set(matches.values())


def _unplaced(marks: Iterable[Mark], skeleton: Skeleton) -> frozenset[int]:
    placed = {folded(mark.keypoint) for mark in marks}
    return frozenset(k for k, name in enumerate(skeleton.keypoints) if folded(name) not in placed)


def _moved(pose: Pose, old: Skeleton, new: Skeleton, sources: Sequence[int | None]) -> Pose:
    points = np.full((len(sources), 2), np.nan)
    states, layers = [""] * len(sources), list(new.layers)
    pinned, ends = [], []
    for k, source in enumerate(sources):
        if source is not None:
            points[k], states[k] = pose.points[source], pose.states[source]
            if pose.layers[source] != old.layers[source] or source in pose.pinned:
                layers[k] = pose.layers[source]
                pinned += [k] * (layers[k] == new.layers[k])
            ends += [
                replace(end, keypoint=k) for end in pose.ends if end.keypoint == source and new.is_end(k)
            ]
    return replace(
        pose,
        points=points,
        states=tuple(states),
        layers=tuple(layers),
        ends=tuple(ends),
        pinned=tuple(pinned),
    )
