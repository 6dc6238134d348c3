"""A rig, as every format takes it. Lengths are in pixels from the pivot, with y down."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from charactergan.core.canvas import Pixels
from charactergan.core.plane import Complex, Flags, Floats, Indices
from charactergan.rigs.clip import RigClip

ROOT = 0  # the bone above the whole puppet; it mirrors and squashes
INFLUENCES = 4  # bones to a vertex, in every engine
POSITION, ANGLE, SCALE = slice(0, 2), slice(2, 3), slice(3, 5)  # a transform's columns


@dataclass(frozen=True)
class Bone:
    name: str
    parent: int | None  # an earlier one
    head: complex  # in the bind pose, as are the next two
    angle: float = 0.0
    length: float = 0.0


@dataclass(frozen=True, eq=False)
class Piece:
    """A skinned mesh at one depth. What changes its picture or its depth has a piece for each."""

    name: str
    vertices: Complex  # in the bind pose
    texels: Complex  # [vertex], in the atlas
    triangles: Indices  # [triangle, 3]
    weights: Floats  # [vertex, bone]
    part: int | None  # None for a prop or a drawn frame


@dataclass(frozen=True, eq=False)
class Animation:
    clip: RigClip
    times: Floats  # [key], in seconds; the last is the clip's length
    transforms: Floats  # [key, bone, 5], each in its parent's space; to be interpolated
    shown: Flags  # [key, piece]; each holds until the next


@dataclass(frozen=True, eq=False)
class Rig:
    bones: list[Bone]
    pieces: list[Piece]  # back to front
    animations: list[Animation]
    atlas: Pixels
    is_pixel_art: bool
    pivot: complex  # in the drawings

    @cached_property
    def rest(self) -> Floats:
        """[bone, 5]: the bind pose, each bone in its parent's space."""
        rows = []
        for bone in self.bones:
            parent = Bone("", None, 0) if bone.parent is None else self.bones[bone.parent]
            place = (bone.head - parent.head) * np.exp(-1j * parent.angle)
            rows.append((place.real, place.imag, bone.angle - parent.angle, 1, 1))
        return np.array(rows)

    @property
    def shown_at_rest(self) -> Flags:
        return self.animations[0].shown[0]


def needed(values: np.ndarray, stepped: bool = False) -> Flags:
    """[key]: those of a channel [key, ...] that it cannot do without."""
    changes = (values[1:] != values[:-1]).reshape(len(values) - 1, values[0].size).any(1)
    after = np.append(changes[1:], False)[: len(changes)]
    return np.append(True, changes if stepped else changes | after)
