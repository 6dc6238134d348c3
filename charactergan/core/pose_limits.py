"""Which turns, scales and squashes a pose may hold."""

from charactergan.core.limits import MAX_SCALE, MAX_TURN, MIN_SCALE
from charactergan.core.pose import EndTransform, Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError, require_range


def check_transforms(pose: Pose, skeleton: Skeleton) -> None:
    check_squash(pose.squash)
    for end in pose.ends:
        check_end(end, skeleton)


def check_squash(squash: tuple[float, float]) -> None:
    for name, factor in zip(("width", "height"), squash, strict=True):
        require_range(f"squash's {name}", factor, MIN_SCALE, MAX_SCALE)


def check_end(end: EndTransform, skeleton: Skeleton) -> None:
    require_range("number of a keypoint", end.keypoint, 0, len(skeleton.keypoints) - 1)
    name = skeleton.keypoints[end.keypoint]
    if not skeleton.is_end(end.keypoint):
        ends = ", ".join(label for k, label in enumerate(skeleton.keypoints) if skeleton.is_end(k))
        raise CharacterGANError(
            f"{name} cannot be turned or scaled. Only a keypoint with one bone can: {ends or 'none'}."
        )
    require_range(f"turn of {name}", end.turn, -MAX_TURN, MAX_TURN)
    for factor in end.scale:
        require_range(f"scale of {name}", factor, MIN_SCALE, MAX_SCALE)
