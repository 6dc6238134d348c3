"""Marks, the one form that every label file is read into, and how they add up to poses."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from charactergan.character.number_text import parse_number
from charactergan.character.problems import Problems
from charactergan.core.limits import MAX_COORDINATE, MAX_FRAMES, MAX_LAYERS
from charactergan.core.names import folded
from charactergan.core.pose import Pose
from charactergan.core.pose_limits import check_end, check_squash
from charactergan.core.skeleton import Skeleton
from charactergan.core.switches import Choice, checked, in_order
from charactergan.errors import CharacterGANError

Size = tuple[int, int]  # width and height

MIRRORED, TURN, SCALE, SQUASH = "(mirrored)", "(turn)", "(scale)", "(squash)"
TRANSFORMS = (TURN, SCALE, SQUASH)
SWITCH = re.compile(r"\((?P<name>[^:@]*)\)\s*([:@].*)?", re.DOTALL)
LABEL = re.compile(r"(?P<keypoint>[^:@]*)(:(?P<state>[^@]*))?(@(?P<layer>.*))?", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Mark:
    """One keypoint, switch or transform of one pose."""

    place: str  # where the file says so, for messages
    pose: str
    keypoint: str  # or MIRRORED, one of TRANSFORMS, or a switch in brackets
    point: tuple[float, float] | None  # None is hidden on purpose
    state: str = ""
    layer: int | None = None
    picture_size: Size | None = None  # at the time of labelling, if the file tells
    turn: float | None = None  # of a prop or an end, whose row has only an x

    @property
    def is_keypoint(self) -> bool:
        """As far as can be told without a skeleton."""
        return self.keypoint != MIRRORED and folded(self.keypoint) not in TRANSFORMS

    @classmethod
    def spelled(
        cls, place: str, pose: str, label: str, point: tuple[float, float] | None, size: Size | None = None
    ) -> "Mark":
        """The mark for a label of the form `keypoint[:state][@layer]`."""
        parts = LABEL.fullmatch(label)
        if not parts or not parts["keypoint"].strip():
            raise CharacterGANError(f"{place}: the keypoint has no name.")
        if point and not all(abs(coordinate) <= MAX_COORDINATE for coordinate in point):
            raise CharacterGANError(
                f"{place}: {label} is at {point[0]:g}, {point[1]:g}. "
                f"Coordinates are pixels between -{MAX_COORDINATE} and {MAX_COORDINATE}."
            )
        keypoint = MIRRORED if folded(label) == MIRRORED else parts["keypoint"].strip()
        layer = None if parts["layer"] is None else parse_layer(place, parts["layer"])
        return cls(place, pose.strip(), keypoint, point, (parts["state"] or "").strip(), layer, size)


def stated_size(width: object, height: object) -> Size | None:
    across, down = parse_number(str(width)) or 0, parse_number(str(height)) or 0
    return (int(across), int(down)) if 1 <= across < MAX_COORDINATE and 1 <= down < MAX_COORDINATE else None


def parse_layer(place: str, text: str) -> int:
    number = parse_number(text)
    if number is None or number not in range(MAX_LAYERS):
        raise CharacterGANError(f'{place}: "{text}" is not a layer. Layers go from 0 to {MAX_LAYERS - 1}.')
    return int(number)


def with_drawn_states(skeleton: Skeleton, marks: Iterable[Mark]) -> Skeleton:
    """The skeleton with the states that `marks` show: the bare label first, then in order of appearance."""
    drawn: dict[str, dict[str, str]] = {folded(keypoint): {} for keypoint in skeleton.keypoints}
    for mark in marks:
        if mark.point:
            drawn.get(folded(mark.keypoint), {}).setdefault(folded(mark.state), mark.state)
    states = tuple(tuple(sorted(states.values(), key=bool)) or ("",) for states in drawn.values())
    return replace(skeleton, states=states)


def group_marks(marks: Iterable[Mark]) -> dict[str, list[Mark]]:
    """The marks of each pose, under the first spelling of its name."""
    groups: dict[str, list[Mark]] = {}
    for mark in marks:
        groups.setdefault(folded(mark.pose), []).append(mark)
        if len(groups) > MAX_FRAMES:
            raise too_many_poses(mark.place)
    return {group[0].pose: group for group in groups.values()}


def too_many_poses(place: str) -> CharacterGANError:
    return CharacterGANError(f"{place}: a file may hold at most {MAX_FRAMES} poses.")


def pose_from(marks: Sequence[Mark], skeleton: Skeleton, problems: Problems) -> Pose:
    indices = {folded(keypoint): index for index, keypoint in enumerate(skeleton.keypoints)}
    points = np.full((len(indices), 2), np.nan)
    states, layers = [drawn[0] for drawn in skeleton.states], list(skeleton.layers)
    seen: dict[int, Mark] = {}
    choices: dict[str, Choice] = {}
    transforms: dict[tuple[str, str], Mark] = {}
    for mark in marks:
        if mark.keypoint == MIRRORED:
            continue
        with problems.noting():
            index = indices.get(folded(mark.keypoint))
            if index is None and is_transform(mark, skeleton):
                key = folded(mark.keypoint), folded(mark.state)
                _refuse_contradiction(transforms.setdefault(key, mark), mark)
                continue
            if index is None and (choice := _choice(mark, skeleton)):
                if choices.setdefault(choice.switch, choice) != choice:
                    raise CharacterGANError(
                        f'{mark.place}: {choice.switch} is given twice for "{mark.pose}".'
                    )
                continue
            if index is None:
                raise CharacterGANError(
                    f'{mark.place}: the skeleton has no keypoint "{mark.keypoint}". '
                    f"It has {', '.join(skeleton.keypoints)}."
                )
            if mark.turn is not None:
                raise CharacterGANError(
                    f'{mark.place}: y is "", but x is not. Empty x and y hide a keypoint.'
                )
            _refuse_contradiction(seen.setdefault(index, mark), mark)
            points[index] = mark.point or np.nan
            states[index] = _drawn_state(mark, skeleton.states[index])
            layers[index] = layers[index] if mark.layer is None else mark.layer
    mirrored = any(mark.keypoint == MIRRORED for mark in marks)
    pinned = tuple(sorted(k for k, mark in seen.items() if mark.layer == skeleton.layers[k]))
    pose = Pose(points, tuple(states), tuple(layers), mirrored, in_order(choices.values()), pinned=pinned)
    for mark in transforms.values():
        with problems.noting(mark.place):
            pose = _transformed(pose, mark, skeleton)
    return pose


def is_transform(mark: Mark, skeleton: Skeleton) -> bool:
    """A model may have a switch called turn, scale or squash. A row that can mean the switch does."""
    kind = folded(mark.keypoint)
    if kind not in TRANSFORMS:
        return False
    if all(f"({folded(switch.name)})" != kind for switch in skeleton.switches):
        return True
    try:
        return not _choice(mark, skeleton)
    except CharacterGANError:  # told as a slip in whichever of the two the row is more like
        return bool(mark.point) or folded(mark.state) in map(folded, skeleton.keypoints)


def _transformed(pose: Pose, mark: Mark, skeleton: Skeleton) -> Pose:
    kind = folded(mark.keypoint)
    if mark.layer is not None:
        raise CharacterGANError(f"{kind} takes no layer. Put @{mark.layer} in a keypoint's own row.")
    if kind == SQUASH:
        if mark.state or not mark.point:
            raise CharacterGANError(f"write {SQUASH},WIDTH,HEIGHT,file, such as {SQUASH},1.1,0.9,{mark.pose}")
        check_squash(mark.point)
        return replace(pose, squash=mark.point)
    turn, y = mark.point or (mark.turn, 0)
    if kind == TURN and mark.state and turn is not None and not y:
        end = replace(pose.end_at(skeleton.index_of(mark.state)), turn=turn)
    elif kind == SCALE and mark.state and mark.point:
        end = replace(pose.end_at(skeleton.index_of(mark.state)), scale=mark.point)
    else:
        raise CharacterGANError(
            f"write {kind}:KEYPOINT,{'DEGREES,' if kind == TURN else 'ALONG,ACROSS'},file."
        )
    check_end(end, skeleton)
    return pose.with_end(end.keypoint, end.turn, end.scale)


def _choice(mark: Mark, skeleton: Skeleton) -> Choice | None:
    """None unless the mark means a switch. Its brackets may be left out where no keypoint has the name."""
    bracketed = SWITCH.fullmatch(mark.keypoint)
    if not bracketed and all(folded(switch.name) != folded(mark.keypoint) for switch in skeleton.switches):
        return None
    turn, y = mark.point or (mark.turn or 0.0, 0)
    if y:
        raise CharacterGANError(
            f"{mark.place}: {mark.keypoint} has no y. Its x is a prop's turn, in degrees."
        )
    try:
        name = bracketed["name"] if bracketed else mark.keypoint
        return checked(Choice(name, mark.state, mark.layer, turn), skeleton.switches)
    except CharacterGANError as error:
        raise CharacterGANError(f"{mark.place}: {error}") from None


def refuse_one_spot(marks: Sequence[Mark]) -> None:
    points = {folded(mark.keypoint): mark.point for mark in marks if mark.point and mark.is_keypoint}
    if len(points) > 1 and np.ptp(list(points.values()), axis=0).max() <= 1:
        raise CharacterGANError(
            f'{marks[0].place}: all keypoints of "{marks[0].pose}" are on one spot. '
            "Coordinates are pixels, not fractions of the picture."
        )


def _refuse_contradiction(first: Mark, mark: Mark) -> None:
    if len({(each.point, each.turn, folded(each.state), each.layer) for each in (first, mark)}) > 1:
        raise CharacterGANError(
            f'{mark.place}: {mark.keypoint} is given twice for "{mark.pose}", first at {first.place}.'
        )


def _drawn_state(mark: Mark, drawn: Sequence[str]) -> str:
    for state in drawn:
        if folded(state) == folded(mark.state):
            return state
    if mark.state and mark.point:
        choices = ", ".join(f"{mark.keypoint}:{state}" if state else mark.keypoint for state in drawn)
        raise CharacterGANError(
            f'{mark.place}: no drawing shows {mark.keypoint} in the state "{mark.state}". '
            f"The choices are {choices}."
        )
    return drawn[0]
