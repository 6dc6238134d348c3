"""Work on several cores. It pays only where compiled code does most of it."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import cv2

_ALLOWED = os.environ.get("OMP_NUM_THREADS", "")  # which farm managers set
# OpenCV's count heeds a container's quota. Past four, the Python between the compiled calls is the limit.
THREADS = min(cv2.getNumberOfCPUs(), 4, int(_ALLOWED) if _ALLOWED.isdecimal() and int(_ALLOWED) else 4)

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, items))
