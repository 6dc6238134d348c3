"""The open character folder: its labels, the drawing and keypoint in hand, and what can be undone.

The files are the truth. Every change is written at once, and one made by another program is read in.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from bpy.types import Scene

from charactergan.character.drawing_settings import DrawingSettings
from charactergan.character.label_warnings import LabelWarning, label_warnings
from charactergan.character.labels import Labels, label_tables, read_labels
from charactergan.character.layout import (
    BONES_FILE,
    DRAWING_SETTINGS_FILE,
    HINTS_FILE,
    LABELS_FILE,
    LAYERS_FILE,
    PART_SETTINGS_FILE,
    drawings_folder,
    picture_names,
)
from charactergan.character.part_files import PartFiles
from charactergan.character.table import write_tables
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError
from server_bridge.until_changed import version_of

from ..ui.failures import NotYet
from .folder import folder_of


@dataclass(frozen=True)
class Moment:
    labels: Labels
    drawing: str
    keypoint: int
    parts: PartFiles
    settings: DrawingSettings
    proposal: Pose | None = None


@dataclass(eq=False)
class Desk:
    folder: Path  # the one that holds the pictures
    labels: Labels = field(init=False)
    warnings: list[LabelWarning] = field(init=False)
    parts: PartFiles = field(default_factory=PartFiles)  # empty if they cannot be read
    settings: DrawingSettings = field(default_factory=DrawingSettings)
    drawing: str = ""
    keypoint: int = 0
    proposal: Pose | None = None  # for `drawing`; not saved until it is accepted or corrected
    problem: str = ""  # with the last thing that was typed or proposed
    past: list[Moment] = field(default_factory=list)
    future: list[Moment] = field(default_factory=list)
    _version: object = None

    @property
    def skeleton(self) -> Skeleton:
        return self.labels.skeleton

    @property
    def pose(self) -> Pose:
        return self.proposal or self.labels.poses[self.drawing]

    @property
    def unplaced(self) -> frozenset[int]:
        return frozenset() if self.proposal else self.labels.unplaced[self.drawing]

    @property
    def finished(self) -> list[str]:
        """The drawings in which every keypoint is placed or hidden."""
        return [name for name in self.labels.labelled if not self.labels.unplaced[name]]

    @property
    def doubts(self) -> list[LabelWarning]:
        """The warnings, less those of a drawing that is still being clicked through."""
        return [warning for warning in self.warnings if warning.drawing != self.drawing or not self.unplaced]

    def turn_to(self, drawing: str) -> None:
        if drawing != self.drawing:
            self.drawing, self.proposal, self.problem = drawing, None, ""
            self.keypoint = min(self.unplaced, default=self.keypoint)

    def change_pose(self, pose: Pose, unplaced: Iterable[int]) -> None:
        self.change(self.labels.with_pose(self.drawing, pose, unplaced))

    def change(self, labels: Labels) -> None:
        parts = self.parts.under_skeleton(self.skeleton, labels.skeleton)
        self._change(labels, parts, self.settings.under_labels(self.labels, labels))

    def change_settings(self, settings: DrawingSettings) -> None:
        self._change(self.labels, self.parts, settings)

    def change_parts(self, parts: PartFiles) -> None:
        PartFiles.read(self.folder)  # or a file with a mistake in it would be lost
        self._change(self.labels, parts, self.settings)

    def _change(self, labels: Labels, parts: PartFiles, settings: DrawingSettings) -> None:
        before = self._moment()
        self._write(labels, parts, settings)
        self.past.append(before)
        self.future.clear()

    def step_back(self, redo: bool = False) -> None:
        source, target = (self.future, self.past) if redo else (self.past, self.future)
        if source:
            left, moment = self._moment(), source[-1]
            self._write(moment.labels, moment.parts, moment.settings)
            target.append(Moment(left.labels, moment.drawing, moment.keypoint, left.parts, left.settings))
            source.pop()
            self.drawing, self.keypoint, self.proposal = moment.drawing, moment.keypoint, moment.proposal
            self._keep_in_range()

    def refresh(self) -> None:
        if self._version != self._version_on_disk():
            self._read()
            # Going back from here would wipe out what the other program did.
            self.past.clear()
            self.future.clear()

    def _moment(self) -> Moment:
        return Moment(self.labels, self.drawing, self.keypoint, self.parts, self.settings, self.proposal)

    def _write(self, labels: Labels, parts: PartFiles, settings: DrawingSettings) -> None:
        tables = label_tables(self.folder, labels) | settings.tables(self.folder, self.settings)
        write_tables(tables | parts.tables(self.folder, self.parts))
        self._read()

    def _read(self) -> None:
        version, labels = self._version_on_disk(), read_labels(self.folder)
        if not labels.poses:
            raise NotYet("The character folder has no drawings. Import some.")
        self.settings = DrawingSettings.read(self.folder, labels.poses)
        self._version, self.labels = version, labels
        self.warnings = self.settings.standing(label_warnings(labels), labels)
        self.proposal, self.problem, self.parts = None, "", PartFiles()
        with suppress(CharacterGANError):  # the Parts view and training say why
            self.parts = PartFiles.read(self.folder)
        if self.drawing not in labels.poses:
            self.turn_to(
                next((name for name in labels.poses if labels.unplaced[name]), next(iter(labels.poses)))
            )
        self._keep_in_range()

    def _keep_in_range(self) -> None:
        self.keypoint = max(min(self.keypoint, len(self.skeleton.keypoints) - 1), 0)

    def _version_on_disk(self) -> object:
        files = (
            self.folder / name
            for name in (
                LABELS_FILE,
                BONES_FILE,
                LAYERS_FILE,
                HINTS_FILE,
                PART_SETTINGS_FILE,
                DRAWING_SETTINGS_FILE,
            )
        )
        return picture_names(self.folder), [version_of(path) for path in files if path.exists()]


_desks: dict[Path, Desk] = {}


def desk_of(scene: Scene) -> Desk:
    folder = drawings_folder(folder_of(scene))
    desk = _desks.get(folder) or _desks.setdefault(folder, Desk(folder))
    desk.refresh()
    return desk


def desk_with_skeleton(scene: Scene) -> Desk:
    desk = desk_of(scene)
    if not desk.skeleton.keypoints:
        raise NotYet("Choose a skeleton first.")
    return desk
