"""The README's picture, drawn by the sample's model: `python -m samples.readme_picture`."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from charactergan.core.canvas import Pixels
from charactergan.rendering.renderer import Renderer
from samples.draw_pip import CLIPS, clip_poses

ROOT = Path(__file__).parents[1]
FRAMES = 72  # a whole number of each clip
FPS, STEP, SCALE = 24, 2, 0.5


def main() -> None:
    renderer = Renderer.load(ROOT / "samples" / "pip.safetensors")
    clips = [list(clip_poses(name).values()) for name in CLIPS]
    canvas = renderer.bounds(pose for clip in clips for pose in clip).grown(20)

    def picture(index: int) -> Pixels:
        row = np.hstack([renderer.render(clip[index % len(clip)]).on(canvas) for clip in clips])
        small = cv2.resize(
            cv2.cvtColor(row, cv2.COLOR_RGBA2mRGBA), None, fx=SCALE, fy=SCALE, interpolation=cv2.INTER_AREA
        )
        return np.asarray(cv2.cvtColor(small, cv2.COLOR_mRGBA2RGBA), np.uint8)

    first, *others = (Image.fromarray(picture(index)) for index in range(0, FRAMES, STEP))
    path = ROOT / "docs" / "images" / "pip.webp"
    first.save(
        path, save_all=True, append_images=others, duration=1000 * STEP // FPS, quality=70, alpha_quality=60
    )


if __name__ == "__main__":
    main()
