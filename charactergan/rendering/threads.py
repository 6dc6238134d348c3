"""How the cores are shared out. Whole frames side by side gain far more than many threads on one frame."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch

from charactergan.core.device import cores_for_torch
from charactergan.rendering.renderer import Renderer

CORES = torch.get_num_threads()  # as torch counts them, so OMP_NUM_THREADS limits us
MOST_LANES = 4  # a quarter of a frame is Python, which runs on one core at a time
PIXELS_AT_ONCE = 2 * 2048**2  # of canvas; each takes about 200 bytes while it is drawn


@dataclass(frozen=True)
class ThreadBudget:
    count: int  # frames that are drawn at once
    threads: int  # torch's, for each

    @classmethod
    def of(cls, renderer: Renderer) -> "ThreadBudget":
        canvas = renderer.info.canvas
        fitting = max(PIXELS_AT_ONCE // (canvas.width * canvas.height), 1)
        # The paper's network keeps every core busy by itself, and takes far more memory.
        side_by_side = renderer.device.type == "cpu" and renderer.info.design.slim
        count = min(CORES, MOST_LANES, fitting) if side_by_side else 1
        return cls(count, CORES // count)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """For this thread, and those that it starts.

        A lone frame keeps to one lane too. That leaves cores to Blender, and the last bit of torch's sums
        depends on the number of threads, so only thus is the preview exactly the bake.
        """
        before = torch.get_num_threads()
        torch.set_num_threads(self.threads)
        try:
            with cores_for_torch():
                yield
        finally:
            torch.set_num_threads(before)
