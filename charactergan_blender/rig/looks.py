"""A pose's states, layers, hiding and switches, as the properties that hold them."""

import math

from charactergan.core.pose import Pose

from ..scene.characters import Character
from ..scene.properties import BARE_STATE
from .channels import Channel

LOOK_PROPERTIES = ("state", "layer", "hidden")
SWITCH_PROPERTIES = ("state", "layer", "turn")
Setting = str | float  # a menu's entry, a tick or an angle


def look_settings(character: Character, poses: list[Pose]) -> dict[Channel, list[Setting]]:
    """A layer that the pose leaves to the drawings is "(default)", since a keyed number would pin it."""
    looks, skeleton = character.looks_owner.charactergan.looks, character.info.skeleton
    hidden = [pose.hidden.tolist() for pose in poses]
    settings: dict[Channel, list[Setting]] = {}
    for k, (label, usual) in enumerate(zip(skeleton.keypoints, skeleton.layers, strict=True)):
        look = looks[label]
        settings[Channel(look, "state")] = [pose.states[k] or BARE_STATE for pose in poses]
        settings[Channel(look, "layer")] = [
            str(pose.layers[k]) if pose.layers[k] != usual or k in pose.pinned else BARE_STATE
            for pose in poses
        ]
        settings[Channel(look, "hidden")] = [row[k] for row in hidden]
    return settings


def switch_settings(character: Character, poses: list[Pose]) -> dict[Channel, list[Setting]]:
    choices = [{choice.switch: choice for choice in pose.switches} for pose in poses]
    settings: dict[Channel, list[Setting]] = {}
    for look in character.looks_owner.charactergan.switches:
        name = look.name
        shown = [chosen.get(name) for chosen in choices]
        settings[Channel(look, "state")] = [choice.state if choice else BARE_STATE for choice in shown]
        if any(shown):
            layers = (choice and choice.layer for choice in shown)
            settings[Channel(look, "layer")] = [
                BARE_STATE if layer is None else str(layer) for layer in layers
            ]
            settings[Channel(look, "turn")] = [
                math.radians(choice.turn) if choice else 0.0 for choice in shown
            ]
    return settings


def setting_of(channel: Channel, animated: bool) -> Setting:
    """What it holds now, spelt as in `look_settings`."""
    value = getattr(channel.holder, channel.name)
    is_usual = channel.name == "layer" and value == str(getattr(channel.holder, "usual_layer", ""))
    return BARE_STATE if is_usual and not animated else value


def as_numbers(channel: Channel, settings: list[Setting]) -> list[float]:
    """What a curve holds for each."""
    if channel.name == "state":
        entries = channel.holder.states.splitlines()
    elif channel.name == "layer":
        entries = channel.holder.bl_rna.properties["layer"].enum_items.keys()
    else:
        return [float(setting) for setting in settings]
    numbers = {entry: float(number) for number, entry in enumerate(entries)}
    return [numbers[setting] for setting in settings]
