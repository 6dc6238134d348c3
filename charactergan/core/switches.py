"""Switches: sets of attached pictures, such as mouths or weapons, of which a pose shows one or none."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from charactergan.core.limits import MAX_LAYERS, MAX_TURN
from charactergan.core.names import folded
from charactergan.errors import CharacterGANError

Kind = Literal["patch", "prop", "frame"]
INVISIBLE = "invisible"  # the one state of a removable part's switch
FRAME = "Frame"  # the one switch that holds the drawn frames


@dataclass(frozen=True)
class Switch:
    name: str
    kind: Kind | Literal["part"]
    states: tuple[str, ...]  # one for each picture; showing none of them is the state ""


@dataclass(frozen=True)
class Choice:
    """What one pose shows of one switch."""

    switch: str
    state: str
    layer: int | None = None  # of a prop; None leaves it in its usual one
    turn: float = 0.0  # of a prop about its grip, in degrees; clockwise unless the art is mirrored


def in_order(choices: Iterable[Choice]) -> tuple[Choice, ...]:
    """As a pose holds them, so that poses which look alike compare alike."""
    return tuple(sorted((choice for choice in choices if choice.state), key=lambda choice: choice.switch))


def switch_called(name: str, switches: tuple[Switch, ...]) -> Switch:
    for switch in switches:
        if folded(switch.name) == folded(name):
            return switch
    known = ", ".join(switch.name for switch in switches)
    cure = f"It has {known}." if known else "`charactergan attach` adds patches, props and drawn frames."
    raise CharacterGANError(f'The model has no switch "{name}". {cure}')


def checked(choice: Choice, switches: tuple[Switch, ...]) -> Choice:
    """The choice in the model's own spelling, if the model can draw it."""
    switch = switch_called(choice.switch, switches)
    state = next((state for state in ("", *switch.states) if folded(state) == folded(choice.state)), None)
    if state is None:
        raise CharacterGANError(
            f'{switch.name} has no state "{choice.state}". The choices are {", ".join(switch.states)}.'
        )
    if switch.kind != "prop" and (choice.layer is not None or choice.turn):
        raise CharacterGANError(f"{switch.name} is no prop, so it takes neither a layer nor a turn.")
    if not abs(choice.turn) <= MAX_TURN or choice.layer not in (None, *range(MAX_LAYERS)):
        raise CharacterGANError(
            f"{switch.name} needs a turn within {MAX_TURN} degrees, and a layer from 0 to {MAX_LAYERS - 1}."
        )
    return Choice(switch.name, state, choice.layer, choice.turn)
