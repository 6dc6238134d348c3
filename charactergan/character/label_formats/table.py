"""The label formats, and finding their files beside the drawings."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from charactergan.character.label_formats import coco, cvat, labelme, makesense
from charactergan.character.label_formats.label_file import LabelFile, noting_faults
from charactergan.character.layout import LABELS_FILE, file_called, label_candidates, other_subsets
from charactergan.character.problems import Problems
from charactergan.character.table import read_bytes


@dataclass(frozen=True)
class LabelFormat:
    title: str
    suffix: str
    signature: re.Pattern[bytes]  # found in files of this format, and in no others with the suffix
    read: Callable[[Path, Problems], LabelFile]


OURS = LabelFormat(LABELS_FILE, ".csv", re.compile(b""), makesense.read)
FORMATS = (
    LabelFormat("makesense.ai", ".csv", makesense.SIGNATURE, makesense.read),
    LabelFormat("LabelMe", ".json", labelme.SIGNATURE, labelme.read),
    LabelFormat("COCO", ".json", coco.SIGNATURE, coco.read),
    LabelFormat("CVAT", ".xml", cvat.SIGNATURE, cvat.read),
)


def read_label_files(folder: Path, problems: Problems) -> LabelFile:
    """keypoints.csv if there is one, and otherwise every other tool's label file together."""
    ours = file_called(folder, LABELS_FILE)
    found = {}
    for path in label_candidates(folder):
        with problems.noting():
            if path != ours and (label_format := _format_of(path)):
                found[path] = label_format
    if ours.exists():
        if found:
            problems.warnings.append(f"{ours} is used, so {', '.join(path.name for path in found)} is not.")
        found = {ours: OURS}
    files = []
    for path, label_format in found.items():
        with noting_faults(str(path), problems):
            files.append(label_format.read(path, problems))
    foreign = () if ours.exists() else tuple(f"{subset}/" for subset in other_subsets(folder))
    marks = tuple(mark for file in files for mark in file.marks if not mark.pose.startswith(foreign))
    return LabelFile(marks, tuple(bone for file in files for bone in file.bones))


def _format_of(path: Path) -> LabelFormat | None:
    possible = [label_format for label_format in FORMATS if label_format.suffix == path.suffix.lower()]
    data = read_bytes(path) if possible else b""
    return next((label_format for label_format in possible if label_format.signature.search(data)), None)
