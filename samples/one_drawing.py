"""Pip's first drawing, Pip made from that alone, and Pip made from all.

python -m samples.one_drawing docs/images/pip.webp
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from charactergan.character.folder import read_character
from charactergan.core.alpha import reduced
from charactergan.core.canvas import Pixels, reframed
from charactergan.rendering.renderer import Renderer
from charactergan.training.loop import train
from samples.draw_pip import CLIPS, clip_poses

SAMPLES = Path(__file__).parent
FPS, STEP = 24, 2
SHRINK = 2


def main(path: Path) -> None:
    """As an animated WebP."""
    pip = read_character(SAMPLES / "pip")
    one = read_character(SAMPLES / "pip", [drawing.name for drawing in pip.drawings[1:]])
    renderers = Renderer(train(replace(one, folder=None), None)), Renderer.load(SAMPLES / "pip.safetensors")
    poses = [pose for name in CLIPS for pose in list(clip_poses(name).values())[::STEP]]
    canvas = renderers[1].bounds(poses).grown(20)
    drawing = reframed(one.drawings[0].pixels, one.canvas, canvas)

    def picture(number: int) -> Pixels:
        frames = (
            each.render(poses[number].carried_over(pip.skeleton, each.info.skeleton)) for each in renderers
        )
        return reduced(np.hstack([drawing, *(frame.on(canvas) for frame in frames)]), SHRINK)

    first, *others = (Image.fromarray(picture(number)) for number in range(len(poses)))
    first.save(
        path,
        "WEBP",
        save_all=True,
        append_images=others,
        duration=1000 * STEP // FPS,
        quality=70,
        alpha_quality=60,
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
