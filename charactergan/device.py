"""Where the arithmetic runs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch
from threadpoolctl import ThreadpoolController

from charactergan.errors import CharacterGANError


def best_device() -> torch.device:
    """CUDA, then Apple's MPS, then the CPU, unless CHARACTERGAN_DEVICE names one of them."""
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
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


@contextmanager
def cores_for_torch() -> Iterator[None]:
    """After a matrix product numpy's own threads spin on the cores that torch needs, and halve its speed."""
    with _numpy_threads().limit(limits=1):
        yield


@cache
def _numpy_threads() -> ThreadpoolController:
    return ThreadpoolController().select(internal_api="openblas")
