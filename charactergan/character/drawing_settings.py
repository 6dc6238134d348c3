"""drawing_settings.csv: the rest drawing, and keypoints that are right however odd. Needs only numpy."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from charactergan.character.label_warnings import LabelWarning
from charactergan.character.labels import Labels
from charactergan.character.layout import DRAWING_SETTINGS_FILE, file_called, picture_called
from charactergan.character.table import Table, read_rows
from charactergan.core.names import folded
from charactergan.errors import CharacterGANError

HEADINGS = ("drawing", "setting", "keypoint")
REST, CHECKED = "rest", "checked"


@dataclass(frozen=True)
class DrawingSettings:
    rest: str = ""  # if none is chosen, training takes a plain one
    checked: frozenset[tuple[str, str]] = frozenset()  # a drawing, and a folded keypoint

    @classmethod
    def read(cls, folder: Path, pictures: Collection[str]) -> "DrawingSettings":
        if not (path := file_called(folder, DRAWING_SETTINGS_FILE)).exists():
            return cls()
        rows, rest, checked = read_rows(path, columns=2), "", set()
        words = [[*map(folded, row.cells)] for row in rows]
        header = next((n for n, cells in enumerate(words) if {*HEADINGS[:2]} <= {*cells}), -1)
        columns = [*words[header], *HEADINGS] if header >= 0 else HEADINGS
        for row in rows[header + 1 :]:
            name, setting, keypoint = (row.cell(columns.index(heading)) for heading in HEADINGS)
            if not name or folded(setting) != (CHECKED if keypoint else REST):
                raise CharacterGANError(
                    f'{row.place}: a row is a drawing, and then "{REST}", or "{CHECKED}" and a keypoint.'
                )
            drawing = picture_called(name, pictures) or name
            if keypoint:
                checked.add((drawing, folded(keypoint)))
            elif rest in ("", drawing):
                rest = drawing
            else:
                raise CharacterGANError(f"{row.place}: {rest} is the rest drawing already.")
        return cls(rest, frozenset(checked))

    def tables(self, folder: Path, earlier: "DrawingSettings") -> dict[Path, Table]:
        rows = [(self.rest, REST, "")] * bool(self.rest) + [(d, CHECKED, k) for d, k in sorted(self.checked)]
        return {file_called(folder, DRAWING_SETTINGS_FILE): [HEADINGS, *rows]} if self != earlier else {}

    def dismissing(self, warning: LabelWarning, labels: Labels) -> "DrawingSettings":
        return replace(self, checked=self.checked | _concerned(warning, labels))

    def standing(self, warnings: Iterable[LabelWarning], labels: Labels) -> list[LabelWarning]:
        return [w for w in warnings if w.is_missing or not _concerned(w, labels) <= self.checked]

    def under_labels(self, old: Labels, new: Labels) -> "DrawingSettings":
        """A keypoint that has been moved is no longer checked."""

        def places(labels: Labels) -> set[tuple[str, str, str]]:
            names = [*map(folded, labels.skeleton.keypoints)]
            poses = labels.poses.items()
            return {(d, k, str(at)) for d, pose in poses for k, at in zip(names, pose.points, strict=True)}

        return replace(self, checked=self.checked & {place[:2] for place in places(old) & places(new)})


def _concerned(warning: LabelWarning, labels: Labels) -> set[tuple[str, str]]:
    return {(warning.drawing, folded(labels.skeleton.keypoints[k])) for k in warning.keypoints}
