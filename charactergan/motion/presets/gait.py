"""Walks and runs: the path of a foot, and cycles whose second half mirrors the first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from charactergan.core.plane import smoothstep
from charactergan.motion.presets.move import Curve, Key, Move, cycle, partner

SAMPLES = 96  # of one stride


@dataclass(frozen=True)
class Step:
    """Lengths are in legs, and times in shares of the stance or of the swing."""

    duty: float  # the share of the cycle for which the foot is down
    reach: float  # ahead of the hip, as it lands
    push: float  # behind the hip, as it leaves
    lift: Mapping[float, float]  # during the swing
    roll: Mapping[float, float]  # the heel's angle: 0 to 1 is the stance, and 1 to 2 the swing
    carry: float = 1  # the share of the ground's speed with which it leaves and lands

    def curve(self, length: float, lands: float) -> Curve:
        phases = np.arange(SAMPLES) / SAMPLES
        stance, swing = phases / self.duty, ((phases - self.duty) / (1 - self.duty)).clip(0)
        stride = self.reach + self.push
        speed = -self.carry * stride * (1 - self.duty) / self.duty
        forth = -self.push + stride * smoothstep(swing) + speed * swing * (1 - swing) * (1 - 2 * swing)
        x = np.where(stance <= 1, self.reach - stride * stance, forth)
        y = _through({0: 0, **self.lift, 1: 0}).at(swing, None)[:, 0]
        y += 0.15 * max(self.lift.values()) * np.sin(np.pi * swing)  # it leaves and lands briskly
        roll = _through(self.roll).at(np.minimum(stance, 1) + swing, 2)[:, 0]
        times = (phases * length + lands) % length
        return Curve(np.sort(times), np.stack([x, y, roll], axis=1)[times.argsort()])


def _through(values: Mapping[float, float]) -> Curve:
    return Curve(np.array(list(values), float), np.array(list(values.values()), float)[:, None])


def gait(length: float, steps: Mapping[str, tuple[Step, float]], *keys: Key) -> Move:
    """`steps` gives each foot's path and the time at which it lands. All pass the ground at one speed."""
    move = cycle(length, *keys, events=sorted({(lands, "footstep") for _, lands in steps.values()}))
    feet = {name: step.curve(length, lands) for name, (step, lands) in steps.items()}
    step, _ = next(iter(steps.values()))
    return replace(move, curves={**move.curves, **feet}, pace=(step.reach + step.push) / (step.duty * length))


def alternating(half: float, keys: Sequence[Key], opposite: Sequence[str] = ("twist",)) -> list[Key]:
    """The keys, and then the same with near and far swapped and the `opposite` channels negated."""

    def swapped(name: str, value: float | tuple[float, ...]) -> float | tuple[float, ...]:
        numbers = tuple(np.atleast_1d(value))
        return (
            numbers[::-1] if name == "shorten" else (-numbers[0], *numbers[1:]) if name in opposite else value
        )

    return [
        *keys,
        *((time + half, {partner(n): swapped(n, v) for n, v in values.items()}) for time, values in keys),
    ]
