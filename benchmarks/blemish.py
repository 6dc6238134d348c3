"""Blemish from few drawings whose clicks are off, on poses between them and far from them.

python -m benchmarks.blemish FOLDER... [--drawings 1 3 12] [--hints]

A folder holds train/, and test/ whose first half lies between the drawings. For hints it also holds truth/:
for each drawing a picture of numbered parts, and groups.csv, which names the numbers.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from charactergan.character.character import Drawing, Hint
from charactergan.character.folder import read_character
from charactergan.character.table import read_rows
from charactergan.core.masks import distance_to
from charactergan.rendering.renderer import Renderer
from charactergan.training.loop import train
from charactergan.training.metrics import blemish

CLICK_ERROR = 0.01  # in character sizes, in x and in y, on all drawings but the first
HINT_SPACING, HINT_INSET = 0.08, 0.015  # likewise
HINTED = 3  # drawings
LABELS = {"head": "Head"} | {
    f"{side.lower()} {limb}": f"{side}-{joint}"
    for side in ("Left", "Right")
    for limb, joint in (("arm", "Elbow"), ("leg", "Knee"))
}


def hinted(drawing: Drawing, truth: Path, size: float) -> Drawing:
    """Spots on a grid, where they lie well inside a part."""
    parts, step = np.asarray(Image.open(truth / drawing.name)), round(HINT_SPACING * size)
    hints = []
    for row in read_rows(truth / "groups.csv", 2):
        if number := int(row.cell(0)):
            spots = np.argwhere(distance_to(parts != number)[::step, ::step] > HINT_INSET * size) * step
            hints += [Hint(LABELS.get(row.cell(1), "Chest"), complex(x, y)) for y, x in spots]
    return replace(drawing, hints=tuple(hints))


def measure(folder: Path, count: int, with_hints: bool) -> list[float]:
    """Between the drawings, and far."""
    character, unseen, random = (
        read_character(folder),
        read_character(folder / "test"),
        np.random.default_rng(0),
    )
    size, drawings = np.sqrt(character.drawings[0].pixels[..., 3].sum() / 255), []
    for number, drawing in enumerate(character.drawings[:count]):
        clicks = random.normal(drawing.pose.points, CLICK_ERROR * size * bool(number)).round()
        drawing = replace(drawing, pose=drawing.pose.with_points(clicks))
        drawings.append(
            hinted(drawing, folder / "truth", size) if with_hints and number < HINTED else drawing
        )
    renderer = Renderer(train(replace(character, drawings=tuple(drawings)), None))
    frames = (
        renderer.render(each.pose.carried_over(unseen.skeleton, character.skeleton))
        for each in unseen.drawings
    )
    scores = [
        blemish(frame.on(unseen.canvas), true.pixels)
        for frame, true in zip(frames, unseen.drawings, strict=True)
    ]
    return [float(half.mean()) for half in np.array_split(scores, 2)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--drawings", type=int, nargs="+", default=[1, 3, 12])
    parser.add_argument("--hints", action="store_true")
    options = parser.parse_args()
    print("| Character | Drawings | Between | Far |\n|---|---|---|---|")
    for folder in options.folders:
        for count in options.drawings:
            between, far = measure(folder, count, options.hints)
            print(f"| {folder.name} | {count} | {between:.2f}% | {far:.2f}% |", flush=True)
