"""A weight on a damped spring, solved exactly between frames, so that the frame rate has no say."""

from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from charactergan.core.plane import Floats
from charactergan.errors import require_range

LAGS = (0.02, 1.0)
DAMPING = (0.99, 0.1)  # as a share of the critical one, with no bounce and with all


@dataclass(frozen=True)
class Spring:
    lag: float = 0.1  # seconds that it takes to catch up: a quarter of one swing
    bounce: float = 0.6  # 0 creeps back to rest, 1 swings for long
    limit: float = 45  # degrees that a bone stays within, either side of where it was keyed

    def __post_init__(self) -> None:
        require_range("lag", self.lag, *LAGS)
        require_range("bounce", self.bounce, 0, 1)
        require_range("limit", self.limit, 1, 180)

    def trail(self, steps: Floats, fps: float, loop: bool) -> Floats:
        """At each frame, how far the weight is from the spring's other end, which moves on by `steps`.

        A loop's last step leads back to its first frame. Any other motion starts at rest.
        """
        speed, damping = np.pi / 2 / self.lag, float(np.interp(self.bounce, (0, 1), DAMPING))
        pole = speed / fps * complex(-damping, np.sqrt(1 - damping**2))  # time counts in frames
        # The trail is the imaginary part of r, scaled, where r' = pole r + velocity / pole.
        start, end = _slopes(steps, loop)
        curve = 3 * (start + end) - 6 * steps  # velocity = start + ramp t + curve t^2
        ramp = end - start - curve

        def forced(velocity: Floats, acceleration: Floats) -> np.ndarray:
            return -(velocity + (acceleration + 2 * curve / pole) / pole) / pole**2

        decay = np.exp(pole)
        kicks = forced(end, ramp + 2 * curve) - decay * forced(start, ramp)
        states = np.array(list(accumulate(kicks.tolist(), lambda r, kick: decay * r + kick, initial=0j)))
        if loop:  # start as it ends
            fading = np.exp(pole * np.arange(len(states)))
            states = (states + fading * states[-1] / (1 - fading[-1]))[:-1]
        return states.imag * abs(pole) ** 2 / pole.imag


def _slopes(steps: Floats, loop: bool) -> tuple[Floats, Floats]:
    """The velocity as each step starts and ends. It is nil beside a hold, so nothing stirs beforehand."""
    padded = np.pad(steps, 1, "wrap" if loop else "edge")
    before, after = padded[:-1], padded[1:]
    most = 3 * np.minimum(abs(before), abs(after))
    slopes = np.clip((before + after) / 2, -most, most)
    return slopes[:-1], slopes[1:]
