"""Check a GPU against the CPU, then time it. Needs no network once `charactergan doctor --download` has run.

python -m benchmarks.accelerator
"""

import sys
import time
from pathlib import Path

import torch

from benchmarks import frames
from charactergan.character.folder import read_character
from charactergan.device import best_device
from charactergan.model.model_file import load_model
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer
from charactergan.training.loop import train
from charactergan.training.metrics import on_white, psnr
from samples.draw_pip import clip_poses, draw

SAMPLES = Path(__file__).parents[1] / "samples"
LEAST_AGREEMENT, LEAST_QUALITY = 40, 28  # dB


def main() -> None:
    model, poses = SAMPLES / "pip.safetensors", list(clip_poses("walk").values())[1::4]
    here, on_cpu = Renderer.load(model), Renderer(load_model(model, torch.device("cpu")))
    canvas = here.info.canvas
    agreement = min(
        psnr(
            *(
                on_white(each.render(pose, RenderSettings(refine=refine)).on(canvas))
                for each in (here, on_cpu)
            )
        )
        for pose in poses
        for refine in (False, True)
    )
    print(f"{best_device().type} against the CPU: at least {agreement:.1f} dB")
    frames.main(model)

    start = time.perf_counter()
    trained = Renderer(train(read_character(SAMPLES / "pip"), None))
    seconds = time.perf_counter() - start
    quality = min(psnr(on_white(trained.render(pose).on(canvas)), on_white(draw(pose))) for pose in poses)
    print(f"Training at 512 px: {seconds:.0f} s; unseen poses at least {quality:.1f} dB")
    if not (agreement >= LEAST_AGREEMENT and quality >= LEAST_QUALITY):
        sys.exit("This device does not draw what the CPU draws.")


if __name__ == "__main__":
    main()
