"""Timings, printed alike by every part of the speed benchmark."""

import time
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def heading(title: str) -> None:
    print(f"\n{title:<52}{'median ms':>10}{'95th':>10}{'runs':>6}{'peak MB':>9}", flush=True)


def row(name: str, seconds: ArrayLike, megabytes: float | None = None) -> None:
    median, slow = np.percentile(np.array(seconds), [50, 95]) * 1000
    peak = f"{megabytes:>9.0f}" if megabytes else ""
    print(f"  {name:<50}{median:>10.1f}{slow:>10.1f}{np.size(seconds):>6}{peak}", flush=True)
