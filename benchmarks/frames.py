"""A warm frame through the Python API, beside the paper's network at the same size.

python -m benchmarks.frames MODEL
"""

import argparse
import platform
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.extremes import bent, extreme
from benchmarks.table import timed
from charactergan.core.device import best_device
from charactergan.network.generator import Generator, whole_steps
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer
from charactergan.training.settings import PRESETS


def timings(action: Callable[[Any], object], inputs: Iterable[Any]) -> list[float]:
    """Seconds for each input but the first, which warms up."""
    return [timed(partial(action, each)) for each in inputs][1:]


@torch.inference_mode()
def paper_timings(renderer: Renderer) -> list[float]:
    """The network alone, with three layers, in float32. Untrained weights take as long as trained ones."""
    generator = Generator(PRESETS["paper"].generator, layers=3).to(best_device())
    canvas = whole_steps(renderer.info.canvas)
    maps = torch.rand(1, 3, 3, canvas.height, canvas.width, device=best_device())
    return timings(lambda _: generator(maps).cpu(), range(2 + 600_000 // (canvas.width * canvas.height)))


def main(model: Path) -> None:
    renderer, random = Renderer.load(model), np.random.default_rng(0)
    device, canvas = best_device(), renderer.info.canvas
    name = torch.cuda.get_device_name() if device.type == "cuda" else f"{torch.get_num_threads()} threads"
    print(f"{model.name}, {canvas.width} x {canvas.height}; {platform.machine()} {device.type}, {name}")
    poses = [bent(renderer, random, 0.2) for _ in range(220)]
    thrown = (extreme(renderer, random) for _ in range(16))
    torn = [pose for pose in thrown if not renderer.render(pose, RenderSettings(fix=False)).whole]
    rows = {
        "The paper's network (P)": paper_timings(renderer),
        "A frame, correction included": timings(renderer.render, poses[:200]),
        "A refined frame": timings(
            lambda pose: renderer.render(pose, RenderSettings(refine=True)), poses[200:]
        ),
        "A badly torn frame, mended": timings(renderer.render, torn),
    }
    paper = np.median(rows["The paper's network (P)"])
    print(f"{'milliseconds':<32}{'median':>9}{'95th':>9}{'P / median':>12}")
    for title, seconds in rows.items():
        if seconds:
            median, slow = np.percentile(seconds, [50, 95])
            print(f"{title:<32}{median * 1000:>9.1f}{slow * 1000:>9.1f}{paper / median:>12.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    main(parser.parse_args().model)
