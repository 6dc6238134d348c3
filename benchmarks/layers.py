"""What the artist's layers are worth: each character is trained flat and layered, and drawn in unseen poses.

python -m benchmarks.layers [--size 250] [--drawings 8] [--seeds 3] [-o PICTURE.png]
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks import knight
from charactergan.character.character import ArtLayer, Character, Drawing
from charactergan.character.layered.plain_layers import flattened
from charactergan.character.pictures import write_png
from charactergan.core.canvas import Canvas
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.rendering.renderer import Renderer
from charactergan.training.loop import train
from charactergan.training.lpips import Lpips
from charactergan.training.metrics import Figures, figures_of, mean_figures
from samples import layered, poses, rig

UNSEEN = 16
CLICK_ERROR = 0.004  # of the picture's side, in x and in y


@dataclass(frozen=True)
class Subject:
    name: str
    skeleton: Skeleton
    draw: Callable[[Pose, int], tuple[ArtLayer, ...]]
    drawn: list[Pose]
    unseen: list[Pose]

    def character(self, size: int, seed: int) -> Character:
        random, drawings = np.random.default_rng(seed), []
        for number, pose in enumerate(self.drawn):
            layers = self.draw(pose, size)
            clicked = pose.with_points(random.normal(pose.points, CLICK_ERROR * size))
            pixels = flattened(layers, Canvas(0, 0, size, size))
            drawings.append(Drawing(f"{number}.png", pixels, clicked, art_layers=layers))
        return Character(self.skeleton, tuple(drawings))


def subjects(count: int, size: int) -> Iterator[Subject]:
    drawn, unseen = poses.drawn_poses(count, size), poses.random_poses(UNSEEN, 1, size)
    yield Subject("Pip", rig.SKELETON, layered.draw_layers, list(drawn.values()), list(unseen.values()))
    yield Subject(
        "Knight",
        knight.SKELETON,
        knight.draw_layers,
        knight.random_poses(count, 0, size),
        knight.random_poses(UNSEEN, 1, size),
    )


def without_layers(character: Character) -> Character:
    return replace(character, drawings=tuple(replace(each, art_layers=()) for each in character.drawings))


def main(size: int, count: int, seeds: int, output: Path | None) -> None:
    print("| Character | Drawings | PSNR | LPIPS | Blemish |\n|---|---|---|---|---|")
    canvas, rows, lpips = Canvas(0, 0, size, size), [], Lpips()
    for subject in subjects(count, size):
        truths = [flattened(subject.draw(pose, size), canvas) for pose in subject.unseen]
        rows.append(truths)
        for title, prepared in (("flat", without_layers), ("layered", lambda character: character)):
            figures: list[Figures] = []
            for seed in range(seeds):
                character = prepared(subject.character(size, seed))
                renderer = Renderer(train(character, None))
                frames = [renderer.render(pose).on(canvas) for pose in subject.unseen]
                figures += (figures_of(*pair, lpips) for pair in zip(frames, truths, strict=True))
            rows.append(frames)
            mean = mean_figures(figures)
            print(
                f"| {subject.name} | {count}, {title} | {mean.psnr:.2f} | {mean.lpips:.4f} | "
                f"{mean.blemish:.2f}% |",
                flush=True,
            )
    if output:
        write_png(output, np.vstack([np.hstack(row[:8]) for row in rows]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=250)
    parser.add_argument("--drawings", type=int, default=8)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument(
        "-o", "--output", type=Path, help="a picture: the truth, flat and layered, a row each"
    )
    options = parser.parse_args()
    main(options.size, options.drawings, options.seeds, options.output)
