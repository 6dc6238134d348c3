"""Follow-through: chosen keypoints swing after the body, and settle. Needs only numpy."""

from collections.abc import Mapping, Sequence

import numpy as np

from charactergan.core.limits import MAX_FPS
from charactergan.core.plane import Complex, Floats, as_complex, as_pairs, wrapped
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError, require_range
from charactergan.motion.spring import Spring

SAME_PLACE = 0.05  # pixels
CUT = 3  # a loop whose way back is this many times its longest step has travelled, and does not swing back


def follow_through(
    skeleton: Skeleton, poses: Sequence[Pose], springs: Mapping[str, Spring], fps: float, loop: bool
) -> list[Pose]:
    """Each named keypoint turns about its neighbour towards the body. What hangs on it is carried along."""
    require_range("frame rate", fps, 0.1, MAX_FPS)
    chosen = {skeleton.index_of(name): spring for name, spring in springs.items()}
    keyed = as_complex(np.array([pose.points for pose in poses]))  # [frame, keypoint]
    mirrored = np.array([pose.mirrored for pose in poses])
    repeated = loop and len(poses) > 2 and np.allclose(keyed[0], keyed[-1], 0, SAME_PLACE, equal_nan=True)
    period = len(poses) - repeated
    shifts, turns = np.zeros_like(keyed), np.zeros(keyed.shape)
    for keypoint, pivot in _pivots(skeleton, set(chosen)).items():
        bone = keyed[:, keypoint] - keyed[:, pivot]
        turns[:, keypoint] = turns[:, pivot]
        if keypoint in chosen and period > 1:
            motion = (values[:period] for values in (keyed[:, pivot], shifts[:, pivot], bone, mirrored))
            turns[:, keypoint] = np.resize(_swing(chosen[keypoint], fps, loop, *motion), len(poses))
        shifts[:, keypoint] = shifts[:, pivot] + np.nan_to_num(bone * np.expm1(1j * turns[:, keypoint]))
    return [pose.with_points(moved) for pose, moved in zip(poses, as_pairs(keyed + shifts), strict=True)]


def _pivots(skeleton: Skeleton, chosen: set[int]) -> dict[int, int]:
    """Each keypoint's neighbour towards the body, the inner ones first.

    The skeleton's own root will not do: a long tail draws it into the tail.
    """
    body = next((keypoint for keypoint in skeleton.parents() if keypoint not in chosen), None)
    if body is None:
        raise CharacterGANError("Every keypoint is on a spring. Leave one for the others to follow.")
    hops = skeleton.hops_from(body)
    return {k: min(skeleton.neighbours(k), key=hops.__getitem__) for k in hops if k != body}


def _swing(
    spring: Spring,
    fps: float,
    loop: bool,
    pivot: Complex,
    shift: Complex,
    bone: Complex,
    mirrored: np.ndarray,
) -> Floats:
    """The bone's turn at each frame: it trails its own keyed turning, and its pivot's sideways motion."""
    pivot, shift, bone = (np.where(mirrored, -values.conj(), values) for values in (pivot, shift, bone))

    def steps(values: np.ndarray) -> np.ndarray:
        """Turning around and hiding are cuts, not motion."""
        moves = np.nan_to_num(np.roll(values, -1) - values) * (np.roll(mirrored, -1) == mirrored)
        return moves if loop else moves[:-1]

    travel = steps(pivot)
    if loop and len(travel) > 2 and abs(travel[-1]) > CUT * abs(travel[:-1]).max():
        travel[-1] = (travel[0] + travel[-2]) / 2
    travel += (np.roll(shift, -1) - shift)[: len(travel)]  # the pivot's own swing goes on through a cut
    trail = spring.trail(travel.real, fps, loop) + 1j * spring.trail(travel.imag, fps, loop)
    sideways = np.nan_to_num((trail * bone.conj()).imag / np.maximum(abs(bone), 1) ** 2)
    turn = spring.trail(wrapped(steps(np.angle(bone))), fps, loop) + sideways
    limit = np.radians(spring.limit)
    return np.where(mirrored, -1, 1) * limit * np.tanh(turn / limit)
