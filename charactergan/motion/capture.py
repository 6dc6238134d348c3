"""A recorded motion, from a file or from Blender, and the choices for putting it on a character."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from charactergan.core.limits import MAX_FPS, MAX_FRAMES
from charactergan.core.plane import Floats
from charactergan.errors import CharacterGANError, require_range

Facing = Literal["right", "left", "front"]
Axis = Literal["x", "y", "z", "-x", "-y", "-z"]


@dataclass(frozen=True, eq=False)
class Motion:
    joints: tuple[str, ...]
    parents: tuple[int | None, ...]  # indices into `joints`
    positions: Floats  # [frame, joint, 3] in right-handed world axes, of any unit
    fps: float

    def __post_init__(self) -> None:
        require_range("motion's number of frames", len(self.positions), 1, MAX_FRAMES)
        require_range("motion's frame rate", self.fps, 0.1, 10 * MAX_FPS)
        if not (np.abs(self.positions) < 1e12).all():
            raise CharacterGANError("The motion has positions that are not ordinary numbers.")


@dataclass(frozen=True)
class MotionSettings:
    fps: float = 24.0
    root_motion: bool = False  # travel across the picture, in place of staying on the spot
    loop: bool = False  # cut one seamless cycle
    facing: Facing | None = None  # of the character in its drawings; None works it out
    up: Axis | None = None  # of the motion; None works it out

    def __post_init__(self) -> None:
        require_range("frame rate", self.fps, 1, MAX_FPS)
