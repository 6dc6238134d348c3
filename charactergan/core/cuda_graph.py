"""Work of a fixed shape as one CUDA graph: launching its kernels takes longer than running them."""

from collections.abc import Callable
from functools import cache
from typing import Generic, TypeVar

import numpy as np
import torch
from torch import Tensor

from charactergan.core.device import to_device

Result = TypeVar("Result")


class CudaGraph(Generic[Result]):
    """Calls `work`, which must never wait for the device, on inputs whose shapes never change.

    On CUDA the second call is recorded and later ones replay it, so a result lasts only until the next call.
    """

    def __init__(self, work: Callable[..., Result], device: torch.device) -> None:
        self._work, self._device = work, device
        self._inputs: list[Tensor] = []
        self._replay: tuple[torch.cuda.CUDAGraph, Result] | None = None

    def __call__(self, *inputs: np.ndarray | Tensor) -> Result:
        if self._device.type != "cuda":
            return self._work(*(to_device(each, self._device) for each in inputs))
        if not self._inputs:
            self._inputs = [to_device(each, self._device).clone() for each in inputs]
            return self._rehearse()
        for kept, each in zip(self._inputs, inputs, strict=True):
            kept.copy_(torch.as_tensor(each), non_blocking=True)
        graph, result = self._replay = self._replay or self._record()
        graph.replay()
        return result

    def _rehearse(self) -> Result:
        """The libraries set themselves up for a stream on first use, which cannot be recorded."""
        _stream().wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(_stream()):
            result = self._work(*self._inputs)
        torch.cuda.current_stream().wait_stream(_stream())
        return result

    def _record(self) -> tuple[torch.cuda.CUDAGraph, Result]:
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=_stream(), capture_error_mode="thread_local"):
            return graph, self._work(*self._inputs)


@cache
def _stream() -> torch.cuda.Stream:
    return torch.cuda.Stream()
