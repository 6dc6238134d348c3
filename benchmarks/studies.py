"""What each ingredient is worth, on the sample at 250 px, whose unseen poses have exact pictures.

python -m benchmarks.studies [drawings] [clicks] [refinement] [paper]
"""

import argparse
import resource
from collections.abc import Callable
from dataclasses import replace
from unittest.mock import patch

import numpy as np

from charactergan.character.character import Character, Drawing
from charactergan.motion.between import in_betweens
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer
from charactergan.training.loop import train
from charactergan.training.lpips import Lpips
from charactergan.training.metrics import figures_of, mean_figures, on_white
from charactergan.training.settings import PRESETS, TrainingSettings
from samples.draw_pip import CLIPS, SKELETON, clip_poses, draw, drawn_poses

SIZE = 250
PLAIN = RenderSettings()


def pip(count: int = 14, size: int = SIZE, click_error: float = 0) -> Character:
    random = np.random.default_rng(0)
    drawings = (
        Drawing(
            name, draw(pose, size), pose.with_points(random.normal(pose.points, click_error / np.sqrt(2)))
        )
        for name, pose in drawn_poses(count, size).items()
    )
    return Character(SKELETON, tuple(drawings))


def score(title: str, renderer: Renderer, settings: RenderSettings = PLAIN) -> None:
    lpips, canvas = Lpips(), renderer.info.canvas
    poses = [pose for clip in CLIPS for pose in list(clip_poses(clip, canvas.width).values())[1::5]]
    mean = mean_figures(
        figures_of(renderer.render(pose, settings).on(canvas), draw(pose, canvas.width), lpips)
        for pose in poses
    )
    figures = (
        f"{mean.psnr:.2f} | {mean.lpips:.4f} | {mean.sharpness:.2f} | {mean.haze:.3f} | {mean.blemish:.2f}%"
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"| {title} | {figures} | {peak:.0f} |",
        flush=True,
    )


def drawings() -> None:
    for count in (1, 3, 5, 60):
        score(f"{count} drawings", Renderer(train(pip(count), None)))


def clicks() -> None:
    score("Labels 2.5 px off", Renderer(train(pip(click_error=2.5), None)))


def refinement() -> None:
    renderer = Renderer(train(pip(), None))
    slow = in_betweens(SKELETON, list(clip_poses("wave", SIZE).values())[2:6], 4, False)
    for title, settings in (("Default", PLAIN), ("Refined", RenderSettings(refine=True))):
        score(title, renderer, settings)
        errors = [
            on_white(renderer.render(p, settings).on(renderer.info.canvas)) - on_white(draw(p, SIZE))
            for p in slow
        ]
        print(f"Flicker, as RMS change of the error: {np.diff(errors, axis=0).std() * 255:.2f}")


def paper() -> None:
    """At 64 px and a quarter of the widths, which two cores can train."""
    config = replace(PRESETS["paper"].generator, widths=(8, 16, 32, 64, 128), scaling_width=16)
    for steps in (1, 200, 1500):
        small = replace(
            PRESETS["paper"], generator=config, steps=steps, rate=1e-3, discriminator_width=16, vgg_stages=3
        )
        with patch.dict(PRESETS, paper=small):
            renderer = Renderer(train(pip(size=64), None, TrainingSettings("paper")))
        score(f"Small `paper`, {steps} steps", renderer, RenderSettings(fix=False))


STUDIES: dict[str, Callable[[], None]] = {
    study.__name__: study for study in (refinement, drawings, clicks, paper)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=list(STUDIES))
    print("| | PSNR | LPIPS | Sharpness | Haze | Blemish | Peak MB so far |\n|---|---|---|---|---|---|---|")
    for name in parser.parse_args().studies:
        STUDIES[name]()
