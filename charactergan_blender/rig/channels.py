"""The properties of a rig that can be keyframed, and their values at any number of frames."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import PoseBone

from charactergan.core.plane import Floats

from ..scene.characters import Character
from .controls import Control, Role, control_of, controls_of, is_attached, is_own, role_of, root_of

ROTATIONS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
AT_REST = {
    "location": (0, 0, 0),
    "rotation_euler": (0, 0, 0),
    "rotation_quaternion": (1, 0, 0, 0),
    "rotation_axis_angle": (0, 0, 1, 0),
    "scale": (1, 1, 1),
}
LOCKS = {"location": "lock_location", "rotation_euler": "lock_rotation", "scale": "lock_scale"}


@dataclass(frozen=True)
class Channel:
    holder: Any  # an object, a bone, a constraint or a group of properties
    name: str

    @property
    def path(self) -> str:
        return self.holder.path_from_id(self.name)

    @property
    def group(self) -> str:
        return "Object Transforms" if self.holder == self.holder.id_data else self.holder.name

    def get(self) -> Floats:
        return np.array(getattr(self.holder, self.name), np.float64, ndmin=1)

    def set(self, value: Floats) -> None:
        if not np.array_equal(value, self.get()):
            setattr(self.holder, self.name, value if len(value) > 1 else bool(value[0]))

    def axes_in_use(self, values: Floats) -> list[int]:
        """A locked axis is left out while it is at rest."""
        if self.name not in LOCKS:
            return list(range(values.shape[-1]))
        locked = np.array(getattr(self.holder, LOCKS[self.name]))
        if isinstance(self.holder, PoseBone) and role_of(self.holder) == Role.HANDLE:
            locked[0] = False  # a foot's is scaled by -1 when the character turns around
        at_rest = (np.abs(np.vstack([values, self.get()]) - AT_REST[self.name]) < 1e-6).all(axis=0)
        return np.flatnonzero(~(locked & at_rest)).tolist()


Values = dict[Channel, Floats]  # [frame, axis]; a single row stands for every frame


def rotation_channel(control: Control) -> Channel:
    return Channel(control, ROTATIONS.get(control.rotation_mode, "rotation_euler"))


def mirrored_channel(character: Character) -> Channel:
    return Channel(character.looks_owner.charactergan, "mirrored")


def transform_channels(control: Control) -> list[Channel]:
    return [Channel(control, "location"), rotation_channel(control), Channel(control, "scale")]


def control_channels(character: Character) -> list[Channel]:
    """An object of the animator's own is only ever moved."""
    own = _own_controls(character)
    return [
        channel
        for control in controls_of(character)
        for channel in transform_channels(control)
        if control in own or isinstance(control, PoseBone) or channel.name == "location"
    ]


def current_values(character: Character) -> Values:
    return {c: c.get()[None] for c in (*control_channels(character), mirrored_channel(character))}


def rest_values(character: Character) -> Values:
    """Our own controls as they were made, except that the keypoints' empties keep their locations."""
    values, own = current_values(character), _own_controls(character)
    for channel in values:
        is_bone = isinstance(channel.holder, PoseBone)
        if (is_bone and channel.holder.id_data == character.settings.armature) or (
            channel.holder in own
            and (channel.name != "location" or channel.holder == character.settings.root)
        ):
            values[channel] = np.array([AT_REST[channel.name]], np.float64)
    return values | {mirrored_channel(character): np.zeros((1, 1))}


def _own_controls(character: Character) -> set[Control | None]:
    keypoints = filter(is_attached, character.settings.keypoints)
    return {root_of(character), *(control_of(k) for k in keypoints if is_own(k, character))}
