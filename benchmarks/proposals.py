"""How many proposed keypoints need no correction, labelling each character's drawings in order.

python -m benchmarks.proposals FOLDER...     character folders, or folders of them
"""

import argparse
import time
from pathlib import Path

import numpy as np

from charactergan.character.character import Character, Drawing
from charactergan.character.folder import read_character
from charactergan.character.layout import drawings_folder, picture_names
from charactergan.character.proposals import propose_points
from charactergan.core.pose import Points

TOLERANCE = 0.03  # of the character's height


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--times", action="store_true", help="print only each proposal's seconds")
    arguments = parser.parse_args()
    folders = []
    for given in arguments.folders:
        inner = sorted(path for path in given.iterdir() if path.is_dir())
        folders += [given] if picture_names(drawings_folder(given)) else inner
    if arguments.times:
        print(*(each for folder in folders for each in measure(read_character(folder))[2]), sep="\n")
        return
    rows = []
    print("| Character | Copying the drawing before | Proposals | Seconds a proposal |\n|---|---|---|---|")
    for folder in folders:
        copied, proposed, seconds = measure(read_character(folder))
        rows.append((copied, proposed, sum(seconds) / len(seconds)))
        print("| {} | {:.0%} | {:.0%} | {:.2f} |".format(folder.name, *rows[-1]), flush=True)
    print("| Mean | {:.0%} | {:.0%} | {:.2f} |".format(*np.mean(rows, axis=0)))


if __name__ == "__main__":
    main()
