"""How the way from one key pose to the next is spread over the time between them."""

from collections.abc import Callable
from typing import Literal

Ease = Literal["linear", "in", "out", "in-out", "overshoot", "hold"]
EASINGS: dict[Ease, Callable[[float], float]] = {
    "linear": lambda time: time,
    "in": lambda time: time**2,
    "out": lambda time: 1 - (1 - time) ** 2,
    "in-out": lambda time: time**2 * (3 - 2 * time),
    "overshoot": lambda time: 1 - 2.7 * (1 - time) ** 3 + 1.7 * (1 - time) ** 2,  # a tenth too far, and back
    "hold": lambda _: 0,
}
