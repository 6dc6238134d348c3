"""COCO keypoints: one JSON file, with a flat list of x, y and visibility for each picture."""

import json
import re
from pathlib import Path

from charactergan.character.label_formats.label_file import LabelFile, noting_faults
from charactergan.character.marks import Mark, stated_size
from charactergan.character.problems import Problems
from charactergan.character.table import read_text
from charactergan.errors import CharacterGANError

SIGNATURE = re.compile(rb'"(annotations|categories)"\s*:')


def read(path: Path, problems: Problems) -> LabelFile:
    document = json.loads(read_text(path))
    images = {str(image["id"]): image for image in document["images"]}
    categories = {str(category["id"]): category for category in document["categories"]}
    marks, used = [], {}
    for number, annotation in enumerate(document["annotations"], 1):
        place = f"{path}, annotation {number}"
        with noting_faults(place, problems):
            if annotation.get("keypoints"):
                category = used[annotation["category_id"]] = categories[str(annotation["category_id"])]
                image = images[str(annotation["image_id"])]
                marks += _marks(place, image, category["keypoints"], annotation["keypoints"])
    bones = (bone for c in used.values() for bone in _bones(path, c["keypoints"], c.get("skeleton") or []))
    return LabelFile(tuple(marks), tuple(bones))


def _marks(place: str, image: dict, labels: list[str], values: list[float]) -> list[Mark]:
    if len(values) != 3 * len(labels):
        raise CharacterGANError(
            f"{place}: {len(values)} numbers, but {len(labels)} keypoints need three each."
        )
    size = stated_size(image.get("width"), image.get("height"))
    return [
        Mark.spelled(place, image["file_name"], label, (float(x), float(y)), size)
        for label, x, y, visibility in zip(labels, values[::3], values[1::3], values[2::3], strict=True)
        if float(visibility) != 0  # 0 is unlabelled; 1 is covered, but placed
    ]


def _bones(path: Path, labels: list[str], skeleton: list[list[int]]) -> list[tuple[str, str]]:
    ends = {int(end) for bone in skeleton for end in bone}
    first = 0 if 0 in ends else 1  # the format counts from 1, but some tools do not
    if not ends <= set(range(first, first + len(labels))):
        raise CharacterGANError(f'{path}: "skeleton" must hold keypoint numbers from 1 to {len(labels)}.')
    return [(labels[int(a) - first].strip(), labels[int(b) - first].strip()) for a, b in skeleton]
