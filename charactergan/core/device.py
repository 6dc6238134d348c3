"""Where the arithmetic runs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from charactergan.core.blas import one_blas_thread
from charactergan.errors import CharacterGANError


def best_device() -> torch.device:
    """CUDA or else the CPU, unless CHARACTERGAN_DEVICE names a device.

    Apple's MPS is never the default: it compiles and keeps a graph for each shape of tensor, and nearly every
    frame brings new shapes.
    """
    available = {"cuda": torch.cuda.is_available(), "cpu": True, "mps": torch.backends.mps.is_available()}
    choices = [name for name, present in available.items() if present]
    name = os.environ.get("CHARACTERGAN_DEVICE") or choices[0]
    if name not in choices:
        raise CharacterGANError(
            f"CHARACTERGAN_DEVICE is {name!r}, but this machine has {', '.join(choices)}."
        )
    return torch.device(name)


def has_bfloat16(device: torch.device) -> bool:
    """Whether it is done in hardware. Emulated, it is many times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast("cuda" if device.type == "cuda" else "cpu", torch.bfloat16, has_bfloat16(device))


def to_device(values: np.ndarray | Tensor, device: torch.device) -> Tensor:
    """On the device, fractions as float32. It does not wait for what a GPU is still doing."""
    tensor = torch.as_tensor(values)
    tensor = tensor.float() if tensor.is_floating_point() else tensor
    if device.type == "cuda" and tensor.is_cpu:
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)


@contextmanager
def cores_for_torch() -> Iterator[None]:
    """Keeps numpy off the cores that torch needs, and says what to do when a graphics card is full."""
    try:
        with one_blas_thread():
            yield
    except torch.OutOfMemoryError as error:
        raise CharacterGANError(
            "The graphics card has run out of memory. Close other programs that use it, or work on the "
            "processor: tick Processor Only in the add-on's preferences, or set CHARACTERGAN_DEVICE=cpu."
        ) from error
