"""A move: curves over time that say nothing of one character's proportions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from charactergan.core.plane import Floats, smoothstep

RATE = 24  # a move's times are frames at this rate

# Each channel, and how many numbers it has. All are 0 while the character stands. Angles are in degrees,
# forwards or outwards. "Near" is also the arm that holds a weapon.
CHANNELS = {
    "root": 2,  # forward and up, in heights; moves everything
    "hips": 2,  # forward in steps and up in leg lengths; the feet stay
    "chest": 1,  # a quadruped's shoulders: up, in leg lengths
    "fallen": 1,  # 1 lowers the hips until the body lies on the ground
    "lean": 1,
    "bend": 1,  # of the spine, beyond the lean
    "twist": 1,  # 1 brings the near shoulder to the middle
    "head": 1,  # with the neck, whatever the trunk does
    "nod": 1,  # the head on the neck
    "near_arm": 3,  # the upper arm from hanging, the elbow, the wrist
    "far_arm": 3,
    "shorten": 2,  # the shares by which the near and the far arm are foreshortened
    "aim": 1,  # 1 puts a weapon in line with the forearm
    "near_foot": 3,  # as the hips, and the angle by which the heel is raised
    "far_foot": 3,
    "near_forefoot": 3,
    "far_forefoot": 3,
    "gather": 1,  # 1 brings hips, feet and arms into line for a walk, however far apart they are drawn
    "squash": 1,  # the share by which it grows taller and thinner
    "wind": 1,  # the angle by which tails and capes stream backwards
}
Channels = dict[str, Floats]  # [frame, number]
Value = float | tuple[float, ...]
Key = tuple[float, Mapping[str, Value]]


@dataclass(frozen=True, eq=False)
class Curve:
    times: Floats  # [key], rising
    values: Floats  # [key, number]

    def at(self, times: Floats, period: float | None) -> Floats:
        """A monotone cubic (Fritsch and Butland), so a value that is keyed twice running is held."""
        knots, values = self.times, self.values
        if period:
            knots, values = (
                np.concatenate([knots + period * lap for lap in range(-2, 3)]),
                np.tile(values, (5, 1)),
            )
            times = times % period
        if len(knots) == 1:
            return np.repeat(values, len(times), axis=0)
        spans = np.diff(knots)[:, None]
        rates = np.diff(values, axis=0) / spans
        before, after = rates[:-1], rates[1:]
        early, late = 2 * spans[1:] + spans[:-1], spans[1:] + 2 * spans[:-1]
        slopes, steady = np.zeros_like(values), before * after > 0
        np.divide(
            (early + late) * before * after, early * after + late * before, out=slopes[1:-1], where=steady
        )
        at = (np.searchsorted(knots, times, "right") - 1).clip(0, len(knots) - 2)
        t, span = ((times - knots[at])[:, None] / spans[at]).clip(0, 1), spans[at]
        rise = (values[at + 1] - values[at]) * smoothstep(t)
        return values[at] + rise + span * t * (1 - t) * (slopes[at] * (1 - t) - slopes[at + 1] * t)


@dataclass(frozen=True, eq=False)
class Move:
    length: float  # to the last frame, or for a loop to the first one's return
    loop: bool
    curves: Mapping[str, Curve]
    beats: tuple[float, ...]  # the times of the key poses
    events: Sequence[tuple[float, str]] = field(default=())
    pace: float = 0  # of a move that is made on the spot: steps a frame at which the ground passes

    def at(self, times: Floats) -> Channels:
        period = self.length if self.loop else None
        return still(len(times)) | {name: curve.at(times, period) for name, curve in self.curves.items()}


def partner(channel: str) -> str:
    """The same limb's on the other side. Any other channel is its own partner."""
    side, _, limb = channel.partition("_")
    return {"near": f"far_{limb}", "far": f"near_{limb}"}.get(side, channel)


def still(frames: int) -> Channels:
    return {name: np.zeros((frames, size)) for name, size in CHANNELS.items()}


def key(time: float, **values: Value) -> Key:
    """Channels that it leaves out pass through it. Numbers that a channel leaves out are 0."""
    return time, values


def standing(time: float) -> Key:
    return time, dict.fromkeys(CHANNELS, 0)


def curves_of(keys: Sequence[Key]) -> dict[str, Curve]:
    curves = {}
    for name in {name for _, values in keys for name in values}:
        keyed = {
            time: np.atleast_1d(np.array(values[name], float)) for time, values in keys if name in values
        }
        times = sorted(keyed)
        values = np.array([np.pad(keyed[time], (0, CHANNELS[name] - len(keyed[time]))) for time in times])
        if values.any():
            curves[name] = Curve(np.array(times, float), values)
    return curves


def once(*keys: Key, events: Sequence[tuple[float, str]] = ()) -> Move:
    """It starts from standing, but for what a key at time 0 says."""
    beats = tuple(sorted({0, *(time for time, _ in keys)}))
    return Move(beats[-1], False, curves_of([standing(0), *keys]), beats, events)


def cycle(length: float, *keys: Key, events: Sequence[tuple[float, str]] = ()) -> Move:
    return Move(length, True, curves_of(keys), tuple(sorted({time for time, _ in keys})), events)
