"""In-betweens that turn bones along arcs. Straight lines would shrink a swinging arm to nothing."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from charactergan.character.timing import Timing
from charactergan.core.easing import EASINGS, Ease
from charactergan.core.limits import MAX_FRAMES
from charactergan.core.plane import as_complex, as_pairs, wrapped
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.core.switches import FRAME, Choice
from charactergan.errors import require_range

STILL = 0.02  # of the character's size: a keypoint that moves less than this is planted


def in_betweens(skeleton: Skeleton, keys: Sequence[Pose], between: int, loop: bool = False) -> list[Pose]:
    """The keys with `between` poses from each to the next. A loop stops just short of its first key."""
    return played(skeleton, keys, Timing(loop), between)[0]


def played(
    skeleton: Skeleton, keys: Sequence[Pose], timing: Timing, between: int = 0, ease: Ease = "linear"
) -> tuple[list[Pose], Timing]:
    """A pose for each frame, and the events on those frames. A key's own timing overrules the last two."""
    require_range("number of in-betweens", between, 0, MAX_FRAMES)
    if timing.loop and not (len(keys) > 1 and _same(keys[0], keys[-1])):
        keys = [*keys, keys[0]]
    gaps = [timing.between.get(place, between) + 1 for place in range(len(keys) - 1)]
    if not timing.loop:
        gaps.append(timing.between.get(len(gaps), 0) + 1)  # the last key is held
    require_range("number of frames", sum(gaps), 1, MAX_FRAMES)
    parents, poses = skeleton.parents(), []
    for place, (gap, (a, b)) in enumerate(zip(gaps, pairwise([*keys, keys[-1]]), strict=False)):
        for time in (EASINGS[timing.ease.get(place, ease)](step / gap) for step in range(gap)):
            still = not time or a is b
            poses.append(
                a if still else replace(_blend(skeleton, parents, a, b, time), switches=_switches(a, b, time))
            )
    starts = [0, *accumulate(gaps)]
    events = sorted({(starts[place] % len(poses), name) for place, name in timing.events})
    return poses, Timing(timing.loop, tuple(events))


def _same(a: Pose, b: Pose) -> bool:
    return a.appearance() == b.appearance() and np.array_equal(a.points, b.points, equal_nan=True)


def _switches(a: Pose, b: Pose, time: float) -> tuple[Choice, ...]:
    """The nearer key's, with props turning from key to key. A drawn frame lasts only if both keys show it."""
    first, last = ({choice.switch: choice.turn for choice in key.switches} for key in (a, b))
    turns = {name: first[name] + time * (last[name] - first[name]) for name in first.keys() & last.keys()}
    return tuple(
        replace(choice, turn=turns.get(choice.switch, choice.turn))
        for choice in (a if time <= 0.5 else b).switches
        if choice.switch != FRAME or a.state_of(FRAME) == b.state_of(FRAME)
    )


def _transforms(pose: Pose, a: Pose, b: Pose, time: float) -> Pose:
    """`pose` with its ends and squash between the keys'. Turns are not wrapped, so a hand may spin."""
    for keypoint in {end.keypoint for end in (*a.ends, *b.ends)}:
        first, last = a.end_at(keypoint), b.end_at(keypoint)
        turn = first.turn + time * (last.turn - first.turn)
        pose = pose.with_end(keypoint, turn, _factors(first.scale, last.scale, time))
    return replace(pose, squash=_factors(a.squash, b.squash, time))


def _factors(first: tuple[float, float], last: tuple[float, float], time: float) -> tuple[float, float]:
    """Geometric, so that keys of one area have in-betweens of that area."""
    return first[0] * (last[0] / first[0]) ** time, first[1] * (last[1] / first[1]) ** time


def _squashed(bone: complex, squash: tuple[float, float], power: int = 1) -> complex:
    return complex(bone.real * squash[0] ** power, bone.imag * squash[1] ** power)


def _blend(skeleton: Skeleton, parents: dict[int, int | None], a: Pose, b: Pose, time: float) -> Pose:
    """What cannot be blended (states, layers, hiding, mirroring) is the nearer key's."""
    nearer, elapsed = (a, time) if time <= 0.5 else (b, time - 1)
    nearer = _transforms(nearer, a, b, time)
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
            first = _squashed(start[keypoint] - start[anchor], a.squash, -1)
            last = _squashed(end[keypoint] - end[anchor], b.squash, -1)
            turns[keypoint] = _turn(first, last, turns[anchor])
            angle = np.angle(first or last) + time * turns[keypoint]
            bone = np.interp(time, (0, 1), np.abs([first, last])) * np.exp(1j * angle)
            points[keypoint] = points[anchor] + _squashed(bone, nearer.squash)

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
