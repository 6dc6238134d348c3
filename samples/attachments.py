"""Pip's patches, sword and smear, saved as an artist would save them."""

from pathlib import Path

import cv2
import numpy as np

from charactergan.character.attachments.table import Cells, add_rows
from charactergan.character.layout import ATTACHMENTS_FOLDER
from charactergan.character.pictures import write_png
from charactergan.core.canvas import Pixels
from charactergan.core.pose import Pose
from samples.drawing import draw, paint_pip
from samples.face import MOUTHS
from samples.paper import SIDE, Paper
from samples.poses import DRAWN
from samples.rig import SKELETON, Stance
from samples.shapes import Axes
from samples.sword import paint_smear, paint_sword

FACE_DRAWING, HAND_DRAWING = 1, 5  # in the second, the near hand is clear of the body
SWORD_GRIP = (32, 160)
SMEAR = Stance((10, -4), 12, 2, (84, 12), (-20, 30), (-52, 10, 44), (28, 0, 0), (0, 16), -6)


def write_attachments(folder: Path, size: int = SIDE) -> None:
    """The mouths and the blink are overlays. The fist takes fingers away, so it is a whole drawing."""
    rows: list[Cells] = []

    def add(kind: str, label: str, pixels: Pixels, **cells: object) -> None:
        file = f"{ATTACHMENTS_FOLDER}/{label.replace(':', '/')}.png"
        write_png(folder / file, pixels)
        rows.append({"kind": kind, "label": label, "file": file} | {k: str(v) for k, v in cells.items()})

    face, leap = (DRAWN[number - 1].pose(size) for number in (FACE_DRAWING, HAND_DRAWING))
    for switch, state in [*(("Mouth", shape) for shape in MOUTHS), ("Eyes", "blink")]:
        overlay = overlay_of(face, face.switched(switch, state), size)
        add("patch", f"{switch}:{state}", overlay, drawing=f"{FACE_DRAWING:02}.png")
    fist = draw(leap.switched("Right-Hand", "fist"), size)
    add("patch", "Right-Hand:fist", fist, drawing=f"{HAND_DRAWING:02}.png")

    paper = Paper(size)
    paint_sword(paper, Axes(np.array(SWORD_GRIP), 0))
    x, y = np.array(SWORD_GRIP) * size / SIDE
    sword = paper.picture()[: round(1.25 * y), : round(2 * x)]
    add("prop", "Weapon:sword", sword, keypoint="Right-Hand", x=f"{x:g}", y=f"{y:g}")

    paper, lunge = Paper(size), SMEAR.pose(size).switched("Right-Hand", "fist").switched("Mouth", "D")
    at = dict(zip(SKELETON.keypoints, SMEAR.pose().points, strict=True))
    paint_pip(paper, lunge, lambda: paint_smear(paper, at["Right-Shoulder"], at["Right-Hand"]))
    x, y = at["Torso"] * size / SIDE
    add("frame", "Frame:smear", paper.picture(), keypoint="Torso", x=f"{x:g}", y=f"{y:g}")
    add_rows(folder, rows)


def overlay_of(drawn: Pose, switched: Pose, size: int) -> Pixels:
    """A new layer: skin over the old feature, and the new one on that."""
    after = draw(switched, size)
    changed = (after != draw(drawn, size)).any(2).astype(np.uint8)
    return np.where(cv2.dilate(changed, np.ones((3, 3)))[..., None], after, np.uint8(0))
