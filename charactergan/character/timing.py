"""When things happen in a poses file: its rows `(event):name`, `(between)`, `(ease):name` and `(loop)`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from charactergan.character.marks import Mark
from charactergan.character.problems import Problems
from charactergan.core.easing import EASINGS, Ease
from charactergan.core.limits import MAX_FRAMES
from charactergan.core.names import folded
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError

EVENT, BETWEEN, EASE, LOOP = "(event)", "(between)", "(ease)", "(loop)"
FORMS = {
    EVENT: f"{EVENT}:NAME,,",
    BETWEEN: f"{BETWEEN},FRAMES,",
    EASE: f"{EASE}:{'|'.join(EASINGS)},,",
    LOOP: f"{LOOP},,",
}


@dataclass(frozen=True)
class Timing:
    """Poses are known by their places in the file, from 0."""

    loop: bool = False
    events: tuple[tuple[int, str], ...] = ()
    between: Mapping[int, int] = field(default_factory=dict)  # the in-betweens from a pose to the next
    ease: Mapping[int, Ease] = field(default_factory=dict)

    def rows(self, place: int, name: str) -> Iterator[list[str | float]]:
        if self.loop and not place:
            yield [LOOP, "", "", name]
        for event in (event for at, event in self.events if at == place):
            yield [f"{EVENT}:{event}", "", "", name]
        if place in self.between:
            yield [BETWEEN, self.between[place], "", name]
        if place in self.ease:
            yield [f"{EASE}:{self.ease[place]}", "", "", name]


def is_timing(mark: Mark, skeleton: Skeleton) -> bool:
    """A model may have a switch called event or the like. A row with one of its states means the switch."""
    kind = folded(mark.keypoint)
    return kind in FORMS and not any(
        f"({folded(switch.name)})" == kind and folded(mark.state) in map(folded, switch.states)
        for switch in skeleton.switches
    )


def timing_from(marks: Iterable[Mark], poses: Iterable[str], problems: Problems) -> Timing:
    places = {folded(name): place for place, name in enumerate(poses)}
    loop, events = False, set()
    between: dict[int, int] = {}
    ease: dict[int, Ease] = {}
    for mark in marks:
        kind, place = folded(mark.keypoint), places.get(folded(mark.pose))
        number, y = mark.point or (mark.turn, 0)
        easing = next((name for name in EASINGS if name == "-".join(folded(mark.state).split())), None)
        with problems.noting(mark.place):
            if place is None:
                raise CharacterGANError(f'no keypoint is given for a pose called "{mark.pose}".')
            plain = mark.layer is None and not y
            if kind == LOOP and plain and not (mark.state or number):
                loop = True
            elif kind == EVENT and plain and mark.state and not number:
                events.add((place, mark.state))
            elif kind == BETWEEN and plain and not mark.state and number is not None:
                if number != int(number) or not 0 <= number <= MAX_FRAMES:
                    raise CharacterGANError(f"{BETWEEN} takes a whole number from 0 to {MAX_FRAMES}.")
                _refuse_second(mark, between.setdefault(place, int(number)) != number)
            elif kind == EASE and plain and easing and not number:
                _refuse_second(mark, ease.setdefault(place, easing) != easing)
            else:
                raise CharacterGANError(f"write {FORMS[kind]},{mark.pose}")
    return Timing(loop, tuple(sorted(events)), between, ease)


def _refuse_second(mark: Mark, differs: bool) -> None:
    if differs:
        raise CharacterGANError(f'{mark.keypoint} is given twice for "{mark.pose}".')
