"""From points that were tracked in a video to a character's poses."""

from collections.abc import Mapping

import numpy as np

from charactergan.core.limits import MAX_COORDINATE
from charactergan.core.plane import Complex, as_complex, as_pairs
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError

WHOLE_BODY = 3  # with fewer tracks than this, only limbs are meant to move


def follow_tracks(
    tracks: Mapping[int, Complex], skeleton: Skeleton, start: Pose, scale: float, root_motion: bool
) -> list[Pose]:
    """From `start`, each keypoint moves as its track [frame] does; the others go with their neighbours.

    `scale`, in the character's pixels to one of the video's, serves where the tracks do not tell it.
    """
    points, tracked, video = as_complex(start.points), list(tracks), np.array(list(tracks.values()))
    seen = ~start.hidden[tracked]
    if seen.sum() > 1 and (spread := video[seen, 0].std()) > 1:
        scale = points[tracked][seen].std() / spread
    moves = np.zeros((len(points), video.shape[1]), np.complex128)
    moves[tracked] = scale * (video - video[:, :1])

    root, whole_body = next(iter(skeleton.parents())), len(tracked) >= WHOLE_BODY
    trunk = {root, *(k for k in range(len(points)) if len(skeleton.neighbours(k)) > 2)}
    free = sorted(set(range(len(points))) - set(tracked) - (set() if whole_body else trunk))
    ends = np.eye(len(points))[np.array(skeleton.bones, int).reshape(-1, 2)]
    bones = ends[:, 1] - ends[:, 0]
    moves[free] = np.linalg.pinv(bones[:, free]) @ (-bones @ moves)  # the least change to the bones
    if whole_body and not root_motion:
        moves -= moves[root].real
    if np.abs(np.nan_to_num(points)[:, None] + moves).max() > MAX_COORDINATE:
        raise CharacterGANError(f"The character would travel past {MAX_COORDINATE} pixels. Keep it in place.")
    return [start.with_points(start.points + move) for move in as_pairs(moves.T).round(2)]
