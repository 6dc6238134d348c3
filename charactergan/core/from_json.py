"""Skeletons and poses from the JSON that we wrote, which may be damaged or forged. Faults are ValueErrors."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from charactergan.core.limits import MAX_ATTACHMENTS, MAX_COORDINATE, MAX_KEYPOINTS, MAX_LAYERS
from charactergan.core.pose import Pose
from charactergan.core.pose_limits import check_transforms
from charactergan.core.skeleton import Skeleton
from charactergan.core.switches import Choice, Switch
from charactergan.errors import CharacterGANError


def skeleton_from_json(fields: dict[str, Any]) -> Skeleton:
    keypoints = _names(fields["keypoints"])
    bones = tuple((a, b) for a, b in (_numbers(bone, 2, len(keypoints)) for bone in fields["bones"]))
    states = tuple(map(_names, fields["states"]))
    switches = tuple(
        Switch(_names([each["name"]])[0], each["kind"], _names(each["states"]))
        for each in fields.get("switches", ())
    )
    if not 0 < len(states) == len(keypoints) <= MAX_KEYPOINTS or len(switches) > MAX_ATTACHMENTS:
        raise ValueError("the skeleton's size is wrong, or past the limits")
    if any(switch.kind not in ("patch", "prop", "frame", "part") for switch in switches):
        raise ValueError("a switch is of no known kind")
    return Skeleton(
        keypoints, bones, _numbers(fields["layers"], len(keypoints), MAX_LAYERS), states, switches
    )


def pose_from_json(skeleton: Skeleton, fields: dict[str, Any]) -> Pose:
    count, points = len(skeleton.keypoints), np.array(fields["points"], float)
    states = tuple(map(str, fields["states"]))
    if points.shape != (count, 2) or len(states) != count:
        raise ValueError("a pose does not have the skeleton's keypoints")
    if (np.abs(points) > 2 * MAX_COORDINATE).any():  # a corrected pose may lie a little past the limit
        raise ValueError("a keypoint is too far away")
    points[np.isnan(points).any(1)] = np.nan
    switches = tuple(
        Choice(str(each["switch"]), str(each["state"]), each["layer"], float(each["turn"]))
        for each in fields.get("switches", ())
    )
    pinned = fields.get("pinned", ())
    width, height = map(float, fields.get("squash", (1, 1)))
    pose = Pose(
        points,
        states,
        _numbers(fields["layers"], count, MAX_LAYERS),
        bool(fields["mirrored"]),
        switches,
        squash=(width, height),
        pinned=_numbers(pinned, len(pinned), count),
    )
    for end in fields.get("ends", ()):
        pose = pose.with_end(_numbers([end["keypoint"]], 1, count)[0], end["turn"], end["scale"])
    try:
        check_transforms(pose, skeleton)
    except CharacterGANError as error:
        raise ValueError(error) from None
    return pose


def _names(values: Iterable[Any]) -> tuple[str, ...]:
    names = tuple(values)
    if not names or not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
        raise ValueError("a name is missing, or is given twice")
    "".join(names).encode()  # JSON can spell half a letter, which no file can hold
    return names


def _numbers(values: Iterable[Any], count: int, stop: int) -> tuple[int, ...]:
    numbers = tuple(values)
    if len(numbers) != count or not all(type(number) is int and 0 <= number < stop for number in numbers):
        raise ValueError("a bone or a layer is out of range")
    return numbers
