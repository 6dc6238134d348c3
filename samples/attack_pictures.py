"""The pictures of docs/attachments.md, drawn by the sample's model: `python -m samples.attack_pictures`."""

import numpy as np
from PIL import Image

from charactergan.character.poses_file import read_poses
from charactergan.core.canvas import Canvas
from charactergan.rendering.renderer import Renderer
from samples.draw_pip import clip_poses
from samples.face import MOUTHS
from samples.one_drawing import FPS, SAMPLES

IMAGES = SAMPLES.parent / "docs" / "images"
HOLD = 500  # milliseconds between two attacks


def main() -> None:
    renderer = Renderer.load(SAMPLES / "pip.safetensors")
    attack = read_poses(SAMPLES / "clips" / "attack.csv", renderer.info.skeleton).values()
    canvas = renderer.bounds(attack)
    first, *others = (Image.fromarray(renderer.render(pose).on(canvas)).reduce(2) for pose in attack)
    durations = [HOLD] + [1000 // FPS] * len(others)
    first.save(IMAGES / "attack.webp", save_all=True, append_images=others, duration=durations, quality=70)

    faces = []
    for pose, mouth in zip(list(clip_poses("jump").values())[::4], MOUTHS, strict=True):
        x, y = pose.points[0].astype(int).tolist()
        face = pose.switched("Mouth", mouth).switched("Eyes", "blink" if mouth in "CG" else "")
        faces.append(renderer.render(face).on(Canvas(x - 80, y - 70, 176, 136)))
    Image.fromarray(np.hstack(faces)).reduce(2).save(IMAGES / "mouths.webp", quality=85)


if __name__ == "__main__":
    main()
