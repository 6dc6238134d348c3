"""A skeleton as `Skeleton.parents` gives it: each keypoint's parent, parents first."""

from collections.abc import Mapping

Parents = Mapping[int, int | None]


def children(parents: Parents, keypoint: int) -> list[int]:
    return [child for child, parent in parents.items() if parent == keypoint]


def branch(parents: Parents, keypoint: int) -> list[int]:
    """It, and all that hangs on it."""
    found = [keypoint]
    for child, parent in parents.items():
        if parent in found:
            found.append(child)
    return found


def ancestry(parents: Parents, keypoint: int | None) -> list[int]:
    """From the root down to it."""
    return [] if keypoint is None else [*ancestry(parents, parents[keypoint]), keypoint]
