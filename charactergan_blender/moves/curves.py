"""Cutting a stretch out of an F-curve, so that it plays the same wherever it is put."""

import numpy as np
from bpy.types import FCurve

from ..rig.keyframes import BEZIER, CONSTANT, FREE, POINTS, SAME_TIME, Keys, new_keys, read_keys

SIDES = ("handle_left", "handle_right")


def cut(curve: FCurve, first: float, last: float) -> Keys:
    """Its keyframes from `first` to `last`, with one on each of those that is finite."""
    keys = read_keys(curve)
    for time in filter(np.isfinite, (first, last)):
        keys = _with_key_at(keys, time, curve.evaluate(time))
    times = keys["co"][:, 0]
    inside = (first - SAME_TIME <= times) & (times <= last + SAME_TIME)
    keys = {field: values[inside] for field, values in keys.items()}
    for row in (0, -1):
        free_handles(keys, row)
    if np.isinf(last):
        keys["interpolation"][-1] = CONSTANT  # as it was beyond its last keyframe, whatever comes to follow
    return keys


def free_handles(keys: Keys, row: int) -> None:
    """Automatic ones would swing towards a new neighbour."""
    for side in SIDES:
        keys[f"{side}_type"][row] = FREE


def beside(
    curve: FCurve, first: float, last: float, played: tuple[bool, bool]
) -> tuple[list[Keys], list[Keys]]:
    """All that plays up to `first`, and all from `last` on: nothing, if it is neither keyed nor `played`."""
    start, end = curve.range()
    before = [cut(curve, -np.inf, first)] if played[0] or start < first + SAME_TIME else []
    return before, [cut(curve, last, np.inf)] if played[1] or end > last - SAME_TIME else []


def stretched(keys: Keys, old: tuple[float, float], new: tuple[float, float]) -> Keys:
    factor = (new[1] - new[0]) / (old[1] - old[0] or 1)
    return keys | {
        f: ((keys[f] - (old[0], 0)) * (factor, 1) + (new[0], 0)).astype(np.float32) for f in POINTS
    }


def _with_key_at(keys: Keys, time: float, value: float) -> Keys:
    times = keys["co"][:, 0]
    if (np.abs(times - time) < SAME_TIME).any():
        return keys
    at = int(np.searchsorted(times, time))
    new = new_keys([time], [value], keys["interpolation"][max(at - 1, 0)] if at else CONSTANT)
    for row in (row for row in (at - 1, at) if 0 <= row < len(times)):
        free_handles(keys, row)
    if at == len(times):
        keys["interpolation"][-1] = CONSTANT
    elif at and keys["interpolation"][at - 1] == BEZIER:  # de Casteljau's split
        points = np.array(
            [keys["co"][at - 1], keys["handle_right"][at - 1], keys["handle_left"][at], keys["co"][at]]
        )
        t = np.linspace(0, 1, 1001)
        weights = np.column_stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
        share = np.interp(time, weights @ points[:, 0], t)
        outer = points[:-1] + share * np.diff(points, axis=0)
        new["handle_left"][0], new["handle_right"][0] = outer[:-1] + share * np.diff(outer, axis=0)
        keys["handle_right"][at - 1], keys["handle_left"][at] = outer[0], outer[2]
    return {field: np.insert(values, at, new[field][0], axis=0) for field, values in keys.items()}
