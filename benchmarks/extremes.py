"""How often extreme poses come out whole, and how smoothly the correction sets in.

python -m benchmarks.extremes MODEL...
"""

import argparse
from pathlib import Path

import numpy as np

from charactergan.core.plane import as_complex, as_pairs
from charactergan.core.pose import Pose
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer

POSES, STEPS = 200, 50


def bent(renderer: Renderer, random: np.random.Generator, spread: float) -> Pose:
    """A drawn pose with the whole and each limb's joints turned at random, `spread` radians typically."""
    skeleton, drawn = renderer.info.skeleton, renderer.model.drawn
    start = drawn[random.integers(len(drawn))]
    points, turns = start.copy(), np.ones(len(start), complex)
    for keypoint, parent in skeleton.parents().items():
        at_hub = parent is None or len(skeleton.neighbours(parent)) > 2
        turns[keypoint] = np.exp(1j * random.normal(0, spread / 4 if at_hub else spread))
        if parent is not None:
            turns[keypoint] *= turns[parent]
            points[keypoint] = points[parent] + (start[keypoint] - start[parent]) * turns[keypoint]
    return Pose.of(skeleton, as_pairs(points - points.mean() + as_complex(renderer.info.rest.points).mean()))


def extreme(renderer: Renderer, random: np.random.Generator) -> Pose:
    """Bent by 35 degrees a joint, then one to three keypoints thrown up to 1.5 times the character's size."""
    pose = bent(renderer, random, 0.6)
    points = as_complex(pose.points)
    for keypoint in random.choice(len(points), random.integers(1, 4), replace=False):
        points[keypoint] += (
            renderer.model.size * random.uniform(0.3, 1.5) * np.exp(2j * np.pi * random.random())
        )
    return pose.with_points(as_pairs(points))


def largest_jump(renderer: Renderer, keypoint: int) -> float:
    """The most that any keypoint moves, in steps, while one is dragged outwards by the character's size."""
    rest = renderer.info.rest
    outwards = rest.points[keypoint] - rest.points.mean(0)
    drag = np.eye(len(rest.points))[keypoint, :, None] * outwards / np.linalg.norm(outwards)
    step = renderer.model.size / STEPS
    drawn = [
        renderer.render(rest.with_points(rest.points + n * step * drag)).pose.points for n in range(STEPS)
    ]
    return float(np.linalg.norm(np.diff(drawn, axis=0), axis=2).max() / step)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="+")
    for path in parser.parse_args().models:
        renderer, random = Renderer.load(path), np.random.default_rng(0)
        poses = [extreme(renderer, random) for _ in range(POSES)]
        before, after = (
            sum(renderer.render(pose, RenderSettings(fix=fix)).whole for pose in poses)
            for fix in (False, True)
        )
        jumps = [largest_jump(renderer, keypoint) for keypoint in range(len(renderer.info.rest.points))]
        print(
            f"{path.name}: {before} of {POSES} whole uncorrected, {after} corrected; largest move in a drag "
            f"{np.median(jumps):.1f} steps for the median keypoint, {max(jumps):.1f} for the worst"
        )


if __name__ == "__main__":
    main()
