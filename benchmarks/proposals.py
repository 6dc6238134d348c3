"""How many proposed keypoints need no correction, labelling each character's drawings in order.

python -m benchmarks.proposals FOLDER...     character folders, or folders of them
python -m benchmarks.proposals --first FOLDER...     each one's first drawing, with nothing labelled
"""

import argparse
import time
from pathlib import Path

import numpy as np

from charactergan.character.character import Character, Drawing
from charactergan.character.folder import read_character
from charactergan.character.layout import drawings_folder, picture_names
from charactergan.character.proposals import propose_points
from charactergan.character.proposing.first_drawing import propose_first
from charactergan.character.proposing.landmarks import LANDMARKS
from charactergan.character.proposing.naming import SOFT, place_keypoints
from charactergan.character.templates import TEMPLATES
from charactergan.core.plane import as_complex, as_pairs
from charactergan.core.pose import Points
from pretraining.labels.examples import landmarks_of

TOLERANCE = 0.03  # of the character's height
FIRST_TOLERANCE = 0.1  # in sizes


def figure_pixels(drawing: Drawing) -> Points:
    return np.argwhere(drawing.pixels[..., 3] > 127)[:, ::-1].astype(float)


def measure(character: Character) -> tuple[float, float, list[float]]:
    """The shares within tolerance by copying the drawing before and by proposing; each proposal's seconds."""
    drawings = character.drawings
    height = np.median([np.ptp(figure_pixels(drawing)[:, 1]) + 1 for drawing in drawings])
    centres = np.array([figure_pixels(drawing).mean(axis=0) for drawing in drawings])
    truth = np.array([drawing.pose.points for drawing in drawings])
    copied = truth[:-1] + np.diff(centres, axis=0)[:, None]
    proposed, seconds = [], []
    for known in range(1, len(drawings)):
        start = time.perf_counter()
        proposed.append(propose_points(character.skeleton, drawings[:known], drawings[known].pixels))
        seconds.append(time.perf_counter() - start)

    def share(points: Points) -> float:
        misses = np.linalg.norm(points - truth[1:], axis=2)[~np.isnan(truth[1:, :, 0])]
        return float(np.mean(misses <= TOLERANCE * height))

    return share(copied), share(np.array(proposed)), seconds


def measure_first(character: Character) -> tuple[str, np.ndarray]:
    """What the first drawing is taken for, and whether each labelled keypoint is near [method, keypoint].

    The methods: the template's default pose in the figure's box, and the detector.
    """
    drawing, skeleton = character.drawings[0], character.skeleton
    figure, found = figure_pixels(drawing), propose_first(drawing.pixels, skeleton)
    size, template = np.sqrt(len(figure)), TEMPLATES[found.template]
    default = as_complex(figure.min(0) + template.points * (np.ptp(figure, axis=0) + 1)) / size
    named = landmarks_of(dict(zip(template.skeleton.keypoints, default, strict=True)))
    landmarks = {name: named.get(name, named["Torso"]) for name in (*LANDMARKS, *SOFT)}
    baseline = as_pairs(place_keypoints(skeleton, landmarks, "right")) * size
    misses = np.linalg.norm([baseline, found.points] - drawing.pose.points, axis=2)[:, ~drawing.pose.hidden]
    bare = propose_first(drawing.pixels)
    return bare.template + ", left" * bare.faces_left, misses <= FIRST_TOLERANCE * size


def print_first(folders: list[Path]) -> None:
    print("| Character | Taken for | Keypoints | Default pose | Detector |\n|---|---|---|---|---|")
    row, everything = "| {} | {} | {} | {:.0%} | {:.0%} |", []
    for folder in folders:
        taken_for, hits = measure_first(read_character(folder))
        everything.append(hits)
        print(row.format(name_of(folder), taken_for, hits.shape[1], *hits.mean(1)), flush=True)
    hits = np.hstack(everything)
    print(row.format("All keypoints", "", hits.shape[1], *hits.mean(1)))


def name_of(folder: Path) -> str:
    return folder.parent.name if folder.name == "train" else folder.name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--times", action="store_true", help="print only each proposal's seconds")
    parser.add_argument("--first", action="store_true", help="label the first drawings from nothing")
    arguments = parser.parse_args()
    folders = []
    for given in arguments.folders:
        inner = sorted(path for path in given.iterdir() if path.is_dir())
        inner = [path / "train" if (path / "train").is_dir() else path for path in inner]
        folders += [given] if picture_names(drawings_folder(given)) else inner
    if arguments.first:
        print_first(folders)
        return
    if arguments.times:
        print(*(each for folder in folders for each in measure(read_character(folder))[2]), sep="\n")
        return
    rows = []
    print("| Character | Copying the drawing before | Proposals | Seconds a proposal |\n|---|---|---|---|")
    for folder in folders:
        copied, proposed, seconds = measure(read_character(folder))
        rows.append((copied, proposed, sum(seconds) / len(seconds)))
        print("| {} | {:.0%} | {:.0%} | {:.2f} |".format(name_of(folder), *rows[-1]), flush=True)
    print("| Mean | {:.0%} | {:.0%} | {:.2f} |".format(*np.mean(rows, axis=0)))


if __name__ == "__main__":
    main()
