"""Work on several cores. It pays only where compiled code does most of it."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import cv2

# OpenCV's count heeds a container's quota. Past four, the Python between the compiled calls is the limit.
THREADS = min(cv2.getNumberOfCPUs(), 4)

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, items))
