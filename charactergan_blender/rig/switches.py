"""Setting and keyframing switches. Posing leaves them alone, so a mouth keeps its own timing."""

import math

import bpy
from bpy.types import FCurve

from charactergan.core.switches import Choice, checked

from ..scene.characters import Character
from ..scene.properties import BARE_STATE, Look, SwitchLook
from .keyframes import curve_of
from .timeline import frame_length, keyed_frames


def key_switches(character: Character, frame: float) -> None:
    """Keyframe those that are in use as they are now. A new curve does not reach back over earlier poses."""
    kinds = {switch.name: switch.kind for switch in character.info.skeleton.switches}
    first = min(keyed_frames(character), default=math.inf) / frame_length(bpy.context.scene)
    for look in _looks(character):
        for name in ("state", "layer"):
            value, curve = getattr(look, name), curve_of(look, name)
            if not curve and value != BARE_STATE and first < frame:
                _key(look, name, BARE_STATE, frame - 1)
            if curve or value != BARE_STATE:
                _key(look, name, value, frame)
        if kinds.get(look.name) == "prop" and look.state != BARE_STATE:
            _key(look, "turn", look.turn, frame)


def show_state(character: Character, switch: str, state: str) -> None:
    """With no keyframe."""
    _looks(character)[switch].state = state


def key_state(character: Character, switch: str, state: str, frame: float) -> None:
    """One stepped key. The state "" shows none of the switch's pictures."""
    choice = checked(Choice(switch, state), character.info.skeleton.switches)
    _key(_looks(character)[choice.switch], "state", choice.state or BARE_STATE, frame)


def key_stretch(character: Character, switch: str, state: str, frames: range) -> None:
    """Show the state on these frames, and on all others what was shown before."""
    look = _looks(character)[switch]
    curve = curve_of(look, "state")
    outside = (frames.start - 1, frames.stop)
    shown = [state_at(look, curve, frame) if curve else look.state for frame in outside]
    for frame, earlier in zip(outside, shown, strict=True):
        _key(look, "state", earlier, frame)
    for frame in frames:
        key_state(character, switch, state, frame)


def state_at(look: Look | SwitchLook, curve: FCurve, frame: float) -> str:
    """A key that was dragged past the last state stands for the default one."""
    states, number = look.states.splitlines(), round(curve.evaluate(frame * frame_length(bpy.context.scene)))
    return states[number if 0 <= number < len(states) else 0]


def _looks(character: Character) -> SwitchLook:
    character.learn_looks()
    return character.looks_owner.charactergan.switches


def _key(look: SwitchLook, name: str, value: object, frame: float) -> None:
    setattr(look, name, value)
    look.keyframe_insert(name, frame=frame * frame_length(bpy.context.scene), group=look.name)
