"""CVAT for images 1.1: one XML file, with `points` either loose or inside a `skeleton`."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

from charactergan.character.label_formats.label_file import LabelFile, noting_faults
from charactergan.character.marks import Mark, stated_size
from charactergan.character.problems import Problems
from charactergan.character.table import read_bytes
from charactergan.errors import CharacterGANError

SIGNATURE = re.compile(rb"<annotations[\s>]")


def read(path: Path, problems: Problems) -> LabelFile:
    root = fromstring(read_bytes(path))
    if root.find("track") is not None:
        raise CharacterGANError(f'{path}: these are video tracks. Export them as "CVAT for images 1.1".')
    marks = []
    for image in root.iter("image"):
        name, size = image.attrib["name"], stated_size(image.get("width"), image.get("height"))
        name = f"{subset}/{name}" if (subset := image.get("subset")) else name
        for number, points in enumerate(image.iter("points"), 1):
            place = f"{path}, point {number} of {name}"
            with noting_faults(place, problems):
                marks.append(Mark.spelled(place, name, points.attrib["label"], _point(place, points), size))
    used = {skeleton.get("label") for skeleton in root.iter("skeleton")}
    drawn = [label.findtext("svg", "") for label in root.iter("label") if label.findtext("name") in used]
    return LabelFile(tuple(marks), tuple(bone for svg in drawn for bone in _bones(svg)))


def _point(place: str, points: Element) -> tuple[float, float] | None:
    if points.get("outside") == "1":  # whereas an `occluded` point is covered, but placed
        return None
    if ";" in points.attrib["points"]:
        raise CharacterGANError(f"{place}: one label has several points. Give each keypoint its own label.")
    x, y = points.attrib["points"].split(",")
    return float(x), float(y)


def _bones(svg: str) -> Iterator[tuple[str, str]]:
    drawing = fromstring(f"<svg>{svg}</svg>")
    labels = {node.get("data-node-id"): node.get("data-label-name") for node in drawing.iter("circle")}
    for line in drawing.iter("line"):
        start, end = labels.get(line.get("data-node-from")), labels.get(line.get("data-node-to"))
        if start and end:
            yield start.strip(), end.strip()
