"""LabelMe: one JSON file for each picture. Its `point` shapes are the keypoints."""

import json
import re
from pathlib import Path

from charactergan.character.label_formats.label_file import LabelFile, noting_faults
from charactergan.character.marks import Mark, stated_size
from charactergan.character.problems import Problems
from charactergan.character.table import read_text

SIGNATURE = re.compile(rb'"shapes"\s*:')


def read(path: Path, problems: Problems) -> LabelFile:
    document = json.loads(read_text(path))
    picture = document.get("imagePath") or path.stem
    size = stated_size(document.get("imageWidth"), document.get("imageHeight"))
    marks = []
    for number, shape in enumerate(document["shapes"], 1):
        place = f"{path}, shape {number}"
        with noting_faults(place, problems):
            if len(shape["points"]) == 1:  # every other type of shape has more
                [(x, y)] = shape["points"]
                marks.append(Mark.spelled(place, picture, shape["label"], (float(x), float(y)), size))
    return LabelFile(tuple(marks))
