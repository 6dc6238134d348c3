"""Biovision Hierarchy files."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from charactergan.core.files import require_file
from charactergan.core.limits import MAX_FRAMES, MAX_JOINTS, MAX_MOTION_FILE_BYTES
from charactergan.core.names import distinct
from charactergan.core.plane import Floats
from charactergan.errors import CharacterGANError
from charactergan.motion.capture import Motion

# A joint's name may hold spaces, so it runs to the end of its line or to its brace.
STATEMENT = re.compile(
    r"(?P<brace>[{}])|\b(?:ROOT|JOINT)[ \t]+(?P<name>[^{\n]+)|\b(?P<end>End\s+Site)[^{\n]*"
    r"|\bOFFSET(?P<offset>(?:\s+[^\s{}]+){3})|\bCHANNELS\s+(?P<count>\d+)(?P<channels>(?:\s+[XYZ]\w+)*)|\S+",
    re.IGNORECASE,
)
HEADER = re.compile(r"\bMOTION\s+Frames\s*:\s*(\d{1,18})\s+Frame\s+Time\s*:\s*(\S+)", re.IGNORECASE)
START = re.compile(r"^\s*HIERARCHY\b", re.IGNORECASE | re.MULTILINE)
MISCOUNT = 2  # rows: exporters differ on whether the rest pose and the last frame count
END = 0.4  # of the longest bone: about what a head or a foot measures


@dataclass
class _Joint:
    name: str
    parent: int | None
    offset: list[float] = field(default_factory=list)
    channels: list[str] = field(default_factory=list)


def read_bvh(path: Path) -> Motion:
    """Each End Site becomes a joint too, named after its parent with `_End`."""
    require_file(path, "motion", MAX_MOTION_FILE_BYTES)
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    start, header = START.search(text), HEADER.search(text)
    if not start or not header:
        raise CharacterGANError(
            f"{path}: not a BVH file in UTF-8, which has HIERARCHY, then MOTION, Frames: and Frame Time:."
        )
    joints = _hierarchy(path, text, start.end(), header.start())
    line = text.count("\n", 0, header.end()) + 1
    frames, (seconds,) = int(header[1]), _numbers(f"{path}, line {line}", header[2])
    if not (frames <= MAX_FRAMES and 1e-4 <= seconds <= 10):
        raise CharacterGANError(
            f"{path}, line {line}: there must be 1 to {MAX_FRAMES} frames, of 0.0001 to 10 seconds each."
        )
    values = _values(path, text[header.end() :], line, sum(len(joint.channels) for joint in joints))
    if len(values) < max(frames - MISCOUNT, 1):
        raise CharacterGANError(
            f"{path}, line {line - 1}: it says Frames: {frames}, but holds {len(values)}. "
            "It was cut short. If you shortened it yourself, correct that number."
        )
    joints = _with_ends(joints)
    names = distinct((joint.name for joint in joints), form="{} ({})")  # the joint table knows them by name
    parents = tuple(joint.parent for joint in joints)
    return Motion(tuple(names), parents, _positions(joints, values), 1 / seconds)


def _hierarchy(path: Path, text: str, start: int, end: int) -> list[_Joint]:
    joints: list[_Joint] = []
    inside: list[int] = []
    line = 1 + text.count("\n", 0, start)
    for statement in STATEMENT.finditer(text, start, end):
        line, start = line + text.count("\n", start, statement.start()), statement.start()
        place = f"{path}, line {line}"
        if len(joints) > MAX_JOINTS:
            raise CharacterGANError(f"{place}: a motion may have at most {MAX_JOINTS} joints.")
        if statement["name"] or (statement["end"] and inside):
            name = (statement["name"] or f"{joints[inside[-1]].name}_End").strip()
            joints.append(_Joint(name, inside[-1] if inside else None))
        elif statement["brace"] == "{" and joints and not joints[-1].offset:
            inside.append(len(joints) - 1)
        elif statement["brace"] == "}" and inside and joints[inside[-1]].offset:
            inside.pop()
        elif statement["offset"] and inside[-1:] == [len(joints) - 1]:
            joints[inside[-1]].offset = _numbers(place, statement["offset"])
        elif statement["count"] and inside:
            joints[inside[-1]].channels = _channels(place, statement["count"], statement["channels"])
        else:
            raise CharacterGANError(f'{place}: "{statement[0][:40]}" does not belong here.')
    if inside or not joints or not all(joint.offset for joint in joints):
        raise CharacterGANError(
            f"{path}, line {line}: the hierarchy ends before each joint has its OFFSET and }}."
        )
    return joints


def _with_ends(joints: list[_Joint]) -> list[_Joint]:
    """A last bone that turns but has no length, such as a head, carries on from the bone before it."""
    parents = {joint.parent for joint in joints}
    bare = [
        _Joint(f"{joint.name}_End", index, [0, 0, 0])
        for index, joint in enumerate(joints)
        if index not in parents and any(channel.endswith("rotation") for channel in joint.channels)
    ]
    longest = END * max((np.linalg.norm(joint.offset) for joint in joints[1:]), default=0)
    for index, end in enumerate(joints + bare):
        if index not in parents and not end.channels and not any(end.offset):
            above = end
            while not any(above.offset) and above.parent is not None:
                above = joints[above.parent]
            length = np.linalg.norm(above.offset) + 1e-30
            end.offset = [along * float(min(longest / length, 1)) for along in above.offset]
    return joints + bare


def _channels(place: str, count: str, text: str) -> list[str]:
    channels = text.lower().split()
    if str(len(channels)) != count or any(c[1:] not in ("position", "rotation", "scale") for c in channels):
        raise CharacterGANError(f"{place}: {count} channels such as Xposition or Zrotation should follow.")
    return channels


def _numbers(place: str, text: str) -> list[float]:
    try:  # Exporters that follow the computer's language write decimal commas.
        numbers = list(map(float, text.replace(",", ".").split()))
    except ValueError as error:
        raise CharacterGANError(f"{place}: {str(error).partition(': ')[2][:40]} is not a number.") from None
    if not sum(map(abs, numbers)) < 1e9:
        raise CharacterGANError(f"{place}: a value is too large, or not a number.")
    return numbers


def _values(path: Path, text: str, first_line: int, channels: int) -> Floats:
    rows: list[Floats] = []
    for number, line in enumerate(text.split("\n"), first_line):
        if row := _numbers(f"{path}, line {number}", line):
            if len(row) != channels:
                raise CharacterGANError(f"{path}, line {number}: {len(row)} values for {channels} channels.")
            if len(rows) == MAX_FRAMES:
                raise CharacterGANError(f"{path}, line {number}: there may be at most {MAX_FRAMES} frames.")
            rows.append(np.array(row))
    return np.array(rows)


def _positions(joints: list[_Joint], values: Floats) -> Floats:
    positions = np.zeros((len(values), len(joints), 3))
    columns = iter(values.T)
    last_child = {joint.parent: index for index, joint in enumerate(joints)}
    rotations: dict[int | None, Floats] = {None: np.eye(3)}  # of the joints that still have children to come
    for index, joint in enumerate(joints):
        offset = np.tile(joint.offset, (len(values), 1))
        rotation = inherited = rotations[joint.parent]
        for channel, column in zip(joint.channels, columns, strict=False):
            axis = "xyz".index(channel[0])
            if channel.endswith("position"):
                offset[:, axis] = column
            elif channel.endswith("rotation"):
                rotation = rotation @ _about(axis, np.radians(column))
        origin = 0 if joint.parent is None else positions[:, joint.parent]
        positions[:, index] = origin + (inherited @ offset[..., None])[..., 0]
        if index in last_child:
            rotations[index] = rotation
        if last_child[joint.parent] == index:
            del rotations[joint.parent]
    return positions


def _about(axis: int, angles: Floats) -> Floats:
    matrices = np.tile(np.eye(3), (len(angles), 1, 1))
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrices[:, a, a] = matrices[:, b, b] = np.cos(angles)
    matrices[:, b, a], matrices[:, a, b] = np.sin(angles), -np.sin(angles)
    return matrices
