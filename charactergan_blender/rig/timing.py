"""Where one set of curves needs keyframes, and of what kind, to play as another set does."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from bpy.types import FCurve
from numpy.typing import NDArray

from charactergan.core.limits import MAX_FRAMES
from charactergan.core.plane import Floats
from charactergan.errors import CharacterGANError

from .channels import Channel
from .keyframes import (
    AUTOMATIC,
    BEZIER,
    CLAMPED,
    CONSTANT,
    LINEAR,
    copy_modifiers,
    curve_of,
    key_times,
    read_keys,
)

SHAPED = 3  # an easing, or handles that were set by hand
HANDLES = ("handle_left", "handle_right", "handle_left_type", "handle_right_type")
PLAIN_CYCLE = {"mode_before": "REPEAT", "mode_after": "REPEAT", "cycles_before": 0, "cycles_after": 0}
PLAIN_CYCLE |= {"mute": False, "use_restricted_range": False, "use_influence": False}


@dataclass(frozen=True)
class Timing:
    times: Floats
    interpolation: NDArray[np.int_]  # from each to the next
    cycle: FCurve | None = None  # whose modifiers to copy

    def with_times(self, more: Sequence[float]) -> "Timing":
        times = np.union1d(self.times, more)
        kinds = np.append(self.interpolation, BEZIER)[np.searchsorted(self.times, times, "right") - 1]
        return Timing(times, kinds, self.cycle)

    def repeat(self, written: Iterable[tuple[Channel, int]]) -> None:
        """Make the curves of these channels and axes cycle, if the others do."""
        for channel, axis in written:
            if self.cycle and (curve := curve_of(channel.holder, channel.name, axis)) and not curve.modifiers:
                copy_modifiers(self.cycle, curve)

    def between(self, first: float, last: float) -> "Timing":
        inside = (first <= self.times) & (self.times <= last)
        return Timing(self.times[inside], self.interpolation[inside], self.cycle)


def timing_of(curves: Sequence[FCurve], whole: tuple[float, float], step: float) -> Timing:
    """Their own times while they agree on the interpolation, and every frame where they do not.

    `whole` is the stretch to cover if they go on moving beyond their keyframes.
    """
    curves = [curve for curve in curves if not curve.mute and (curve.keyframe_points or curve.modifiers)]
    times = key_times(curves)
    moving = [c for c in curves if c.modifiers or np.ptp(read_keys(c, ["co"])["co"][:, 1]) > 0]
    endless = [curve for curve in moving if curve.modifiers or curve.extrapolation != "CONSTANT"]
    if endless and not _one_cycle(moving, times):
        return every_frame(min([whole[0], *times[:1]]), max([whole[1], *times[-1:]]), step)
    seen = np.zeros((SHAPED + 1, len(times)), bool)
    for curve in moving:
        _note_kinds(curve, times, seen)
    mixed = (seen.sum(axis=0) > 1) | seen[SHAPED]
    timing = Timing(
        times, np.where(mixed | ~seen.any(axis=0), BEZIER, seen.argmax(axis=0)), next(iter(endless), None)
    )
    gaps = np.flatnonzero(mixed[:-1] & (np.diff(times) > step))
    return timing.with_times(
        [t for at in gaps for t in every_frame(times[at], times[at + 1], step).times[1:-1]]
    )


def every_frame(first: float, last: float, step: float) -> Timing:
    if (last - first) / step > MAX_FRAMES:
        raise CharacterGANError(f"The animation has more than {MAX_FRAMES} frames")
    times = np.arange(np.floor(first / step), np.ceil(last / step) + 1) * step
    return Timing(times, np.full(len(times), LINEAR))


def _one_cycle(curves: Sequence[FCurve], times: Floats) -> bool:
    """Whether all of them simply repeat the same stretch, which other curves can do too."""

    def repeats(curve: FCurve) -> bool:
        kinds = [modifier.type for modifier in curve.modifiers]
        plain = kinds == ["CYCLES"] and all(
            getattr(curve.modifiers[0], n) == v for n, v in PLAIN_CYCLE.items()
        )
        return plain and tuple(curve.range()) == (times[0], times[-1])

    return all(map(repeats, curves))


def _note_kinds(curve: FCurve, times: Floats, seen: NDArray[np.bool_]) -> None:
    """Mark how it goes from each of `times` to the next, wherever it moves."""
    keys = read_keys(curve, ("co", "interpolation", *HANDLES))
    at, value = keys["co"].T
    if len(at) < 2:
        return
    tilted = [
        ~np.isin(keys[f"handle_{side}_type"], (AUTOMATIC, CLAMPED)) & (keys[f"handle_{side}"][:, 1] != value)
        for side in ("right", "left")
    ]
    kinds = np.minimum(keys["interpolation"][:-1], SHAPED)
    kinds[(kinds == BEZIER) & (tilted[0][:-1] | tilted[1][1:])] = SHAPED
    moves = (np.diff(value) != 0) | (kinds == SHAPED)
    segment = np.searchsorted(at, times, "right") - 1
    inside = np.flatnonzero((segment >= 0) & (segment < len(kinds)))
    segment = segment[inside]
    # A stepped curve moves only as it reaches its next keyframe.
    jumps = at[segment + 1] == times[inside + 1]
    marked = moves[segment] & ((kinds[segment] != CONSTANT) | jumps)
    seen[kinds[segment][marked], inside[marked]] = True
