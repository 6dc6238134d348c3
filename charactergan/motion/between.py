"""In-betweens that turn bones along arcs. Straight lines would shrink a swinging arm to nothing."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from charactergan.core.limits import MAX_FRAMES
from charactergan.core.plane import as_complex, as_pairs, wrapped
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.core.switches import FRAME, Choice
from charactergan.errors import require_range

STILL = 0.02  # of the character's size: a keypoint that moves less than this is planted


def in_betweens(skeleton: Skeleton, keys: Sequence[Pose], between: int, loop: bool = False) -> list[Pose]:
    """The keys with `between` poses from each to the next. A loop stops just short of its first key."""
    require_range("number of in-betweens", between, 0, MAX_FRAMES)
    if loop and not (len(keys) > 1 and _same(keys[0], keys[-1])):
        keys = [*keys, keys[0]]
    require_range("number of frames", (len(keys) - 1) * (between + 1) + (not loop), 1, MAX_FRAMES)
    parents = skeleton.parents()
    poses = [
        replace(_blend(skeleton, parents, a, b, time), switches=_switches(a, b, time)) if time else a
        for a, b in pairwise(keys)
        for time in (step / (between + 1) for step in range(between + 1))
    ]
    return poses if loop else [*poses, keys[-1]]


def _same(a: Pose, b: Pose) -> bool:
    looks = [(pose.states, pose.layers, pose.mirrored, pose.switches) for pose in (a, b)]
    return looks[0] == looks[1] and np.array_equal(a.points, b.points, equal_nan=True)


def _switches(a: Pose, b: Pose, time: float) -> tuple[Choice, ...]:
    """The nearer key's, with props turning from key to key. A drawn frame lasts only if both keys show it."""
    first, last = ({choice.switch: choice.turn for choice in key.switches} for key in (a, b))
    turns = {name: first[name] + time * (last[name] - first[name]) for name in first.keys() & last.keys()}
    return tuple(
        replace(choice, turn=turns.get(choice.switch, choice.turn))
        for choice in (a if time <= 0.5 else b).switches
        if choice.switch != FRAME or a.state_of(FRAME) == b.state_of(FRAME)
    )


def _blend(skeleton: Skeleton, parents: dict[int, int | None], a: Pose, b: Pose, time: float) -> Pose:
    """What cannot be blended (states, layers, hiding, mirroring) is the nearer key's."""
    nearer, elapsed = (a, time) if time <= 0.5 else (b, time - 1)
    shared = [keypoint for keypoint in parents if not (a.hidden[keypoint] or b.hidden[keypoint])]
    if not shared:
        return nearer
    # A key that faces the other way is turned round on the spot, or limbs would swing through the body.
    start, end = (
        as_complex((key if key.mirrored == nearer.mirrored else key.flipped(key.points[shared[0], 0])).points)
        for key in (a, b)
    )
    straight = start + time * (end - start)
    points, turns = straight.copy(), np.zeros(len(start))
    for keypoint in shared:
        anchor = parents[keypoint]
        while anchor is not None and anchor not in shared:
            anchor = parents[anchor]
        if anchor is not None:
            first, last = start[keypoint] - start[anchor], end[keypoint] - end[anchor]
            turns[keypoint] = _turn(first, last, turns[anchor])
            angle = np.angle(first or last) + time * turns[keypoint]
            points[keypoint] = points[anchor] + np.interp(time, (0, 1), np.abs([first, last])) * np.exp(
                1j * angle
            )

    # Arcs measured from the root would push planted feet through the floor.
    size = np.abs(start[shared] - start[shared[0]]).max() * 2
    planted = [keypoint for keypoint in shared if abs(end[keypoint] - start[keypoint]) < STILL * size]
    if planted and shared[0] not in planted:
        points += (straight - points)[planted].mean()

    seen = as_complex(nearer.points)
    for keypoint in set(np.flatnonzero(~nearer.hidden).tolist()) - set(shared):  # rides on its neighbour
        anchor = next((other for other in skeleton.hops_from(keypoint) if other in shared), shared[0])
        points[keypoint] = points[anchor] + (seen[keypoint] - seen[anchor]) * np.exp(
            1j * elapsed * turns[anchor]
        )
    return nearer.with_points(np.where(nearer.hidden[:, None], np.nan, as_pairs(points)))


def _turn(first: complex, last: complex, parent_turn: float) -> float:
    """The short way round, unless the parent bone goes far enough the other way to carry this one along."""
    short = float(wrapped(np.angle(last) - np.angle(first))) if first and last else 0.0
    ways = (short, short - np.sign(short) * 2 * np.pi)
    return min(ways, key=lambda turn: abs(turn) + abs(turn - parent_turn))
