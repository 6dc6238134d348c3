"""Check a GPU against the CPU, then time it. Needs no network once `charactergan doctor --download` has run.

python -m benchmarks.accelerator
"""

import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch

from benchmarks import frames
from charactergan.character.folder import read_character
from charactergan.core.device import best_device
from charactergan.errors import CharacterGANError
from charactergan.model.model import Model
from charactergan.model.model_file import load_model
from charactergan.network.generator import Generator
from charactergan.puppet.fit.examples import examples_of
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer
from charactergan.training.batches import Batches
from charactergan.training.gan import GanTrainer
from charactergan.training.loop import train
from charactergan.training.metrics import on_white, psnr
from charactergan.training.settings import TrainingSettings
from samples.draw_pip import clip_poses

SAMPLES = Path(__file__).parents[1] / "samples"
MODEL = SAMPLES / "pip.safetensors"
POSES = list(clip_poses("walk").values())[1::4]
LEAST_AGREEMENT = 40  # dB
SMALL_GENERATOR = TrainingSettings(without=("guide",))

Checks = Iterator[tuple[str, bool]]


def agreement(model: Model, settings: RenderSettings) -> float:
    """Of this device's frames with the CPU's, in dB."""
    here = [Renderer(model).render(pose, settings) for pose in POSES]
    with patch.dict(os.environ, CHARACTERGAN_DEVICE="cpu"):
        on_cpu = [Renderer(model).render(pose, settings) for pose in POSES]
    pairs = zip(here, on_cpu, strict=True)
    return min(psnr(*(on_white(frame.on(model.info.canvas)) for frame in pair)) for pair in pairs)


def refining() -> Checks:
    decibels = agreement(load_model(MODEL), RenderSettings(refine=True))
    yield f"Refined frames against the CPU's: at least {decibels:.1f} dB", decibels >= LEAST_AGREEMENT


def training() -> Checks:
    start = time.perf_counter()
    model = train(read_character(SAMPLES / "pip"), None, SMALL_GENERATOR)
    seconds, decibels = time.perf_counter() - start, agreement(model, RenderSettings(fix=False))
    title = f"A small generator trains in {seconds:.1f} s; against the CPU at least {decibels:.1f} dB"
    yield title, decibels >= LEAST_AGREEMENT


def waiting() -> Checks:
    model, preset, device = load_model(MODEL), SMALL_GENERATOR.recipe(), best_device()
    examples = examples_of(read_character(SAMPLES / "pip"))
    batch = Batches(model, examples, preset, np.random.default_rng(0), device).next()
    generator = Generator(preset.generator, len(model.info.layers)).to(device)
    trainer = GanTrainer(generator, preset, device)
    for step in range(20):
        torch.cuda.set_sync_debug_mode("error" if step > 1 else "default")
        trainer.step(batch, 0)
    torch.cuda.set_sync_debug_mode("default")
    finite = all(weights.isfinite().all() for weights in generator.parameters())
    yield "Mixed-precision steps never wait for the GPU, and stay finite", finite


def out_of_memory() -> Checks:
    renderer, message, refined = Renderer.load(MODEL), "", RenderSettings(refine=True)
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(1e-5)
    try:
        renderer.render(POSES[0].with_points(POSES[0].points * 4), refined)
    except CharacterGANError as error:
        message = str(error)
    torch.cuda.set_per_process_memory_fraction(1.0)
    yield f"With no memory left: {message}", bool(message) and renderer.render(POSES[0], refined).whole


def main() -> None:
    failed = False
    for check in (refining, training, *((waiting, out_of_memory) if best_device().type == "cuda" else ())):
        for title, passed in check():
            print("ok    " if passed else "FAILED", title)
            failed |= not passed
    frames.main(MODEL)
    sys.exit("This device failed a check." if failed else 0)


if __name__ == "__main__":
    main()
