"""Check a GPU against the CPU, then time it. Needs no network once `charactergan doctor --download` has run.

python -m benchmarks.accelerator
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from benchmarks import frames
from benchmarks.extremes import extreme
from charactergan.character.folder import read_character
from charactergan.core.device import best_device
from charactergan.errors import CharacterGANError
from charactergan.model.model_file import load_model
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer
from charactergan.training.batches import Batches
from charactergan.training.fitting.examples import examples_of
from charactergan.training.gan import GanTrainer
from charactergan.training.loop import train
from charactergan.training.metrics import on_white, psnr
from charactergan.training.settings import PRESETS
from samples.draw_pip import clip_poses, draw

SAMPLES = Path(__file__).parents[1] / "samples"
MODEL = SAMPLES / "pip.safetensors"
POSES = list(clip_poses("walk").values())[1::4]
LEAST_AGREEMENT, LEAST_QUALITY = 40, 28  # dB

Checks = Iterator[tuple[str, bool]]


def drawing() -> Checks:
    here, on_cpu = Renderer.load(MODEL), Renderer(load_model(MODEL, torch.device("cpu")))
    canvas, random = here.info.canvas, np.random.default_rng(0)
    for settings in RenderSettings(), RenderSettings(layer=here.info.layers[-1]), RenderSettings(refine=True):
        agreement = min(
            psnr(*(on_white(each.render(pose, settings).on(canvas)) for each in (here, on_cpu)))
            for pose in POSES
        )
        yield f"Against the CPU, {settings}: at least {agreement:.1f} dB", agreement >= LEAST_AGREEMENT
    for _ in range(10):
        here.render(extreme(here, random))
    same = all(
        np.array_equal(here.render(pose).pixels, Renderer.load(MODEL).render(pose).pixels) for pose in POSES
    )
    yield "A frame is the same whatever was drawn before it", same


def training() -> Checks:
    character = read_character(SAMPLES / "pip")
    start = time.perf_counter()
    trained = Renderer(train(character, None))
    seconds = time.perf_counter() - start
    quality = min(
        psnr(on_white(trained.render(pose).on(character.canvas)), on_white(draw(pose))) for pose in POSES
    )
    yield (
        f"Training at 512 px: {seconds:.1f} s; unseen poses {quality:.1f} dB or more",
        quality >= LEAST_QUALITY,
    )


def waiting() -> Checks:
    model, preset = load_model(MODEL, best_device()), PRESETS["default"]
    examples = examples_of(read_character(SAMPLES / "pip"))
    batch = Batches(model, examples, preset, np.random.default_rng(0)).next()
    game = GanTrainer(model.generator, preset, model.device)
    for step in range(20):
        torch.cuda.set_sync_debug_mode("error" if step > 1 else "default")
        game.step(batch, 0)
    torch.cuda.set_sync_debug_mode("default")
    finite = all(weights.isfinite().all() for weights in model.generator.parameters())
    yield "Mixed-precision steps never wait for the GPU, and stay finite", finite


def out_of_memory() -> Checks:
    renderer, message = Renderer.load(MODEL), ""
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(1e-5)
    try:
        renderer.render(POSES[0].with_points(POSES[0].points * 4))
    except CharacterGANError as error:
        message = str(error)
    torch.cuda.set_per_process_memory_fraction(1.0)
    yield f"With no memory left: {message}", bool(message) and renderer.render(POSES[0]).whole


def main() -> None:
    failed = False
    for check in (drawing, training, *((waiting, out_of_memory) if best_device().type == "cuda" else ())):
        for title, passed in check():
            print("ok    " if passed else "FAILED", title)
            failed |= not passed
    frames.main(MODEL)
    sys.exit("This device failed a check." if failed else 0)


if __name__ == "__main__":
    main()
