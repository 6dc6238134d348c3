"""The choices for a transfer, and what it gives: bones, the vertices' weights, and the bones' motion."""

from dataclasses import dataclass

import numpy as np

from charactergan.core.limits import MAX_SMOOTHING
from charactergan.core.plane import Floats
from charactergan.errors import CharacterGANError


@dataclass(frozen=True)
class TransferSettings:
    smoothing: int = 3  # the width of the mean filter, in frames
    find_axes: bool = True  # or else take the usual ones
    z_up: bool = False  # usually Y is up and +Z the front; in Blender, Z is up and -Y the front

    def __post_init__(self) -> None:
        if self.smoothing not in range(1, MAX_SMOOTHING + 1, 2):
            raise CharacterGANError(
                f"The smoothing must be an odd number from 1 to {MAX_SMOOTHING}, not {self.smoothing}."
            )


@dataclass(frozen=True, eq=False)
class Rigged:
    """In the mesh's own axes and units. The bones are those of `anatomy`."""

    heads: Floats  # [bone, 3]
    tails: Floats
    weights: Floats  # [vertex, bone]
    transforms: Floats  # [frame, bone, 3, 4], from the rest pose
    warnings: tuple[str, ...]


def skinned(vertices: Floats, weights: Floats, transforms: Floats) -> Floats:
    """Linear blend skinning of one frame, with `transforms` [bone, 3, 4]."""
    return applied(blend(weights, transforms), vertices)


def blend(weights: Floats, transforms: Floats) -> Floats:
    return (weights @ transforms.reshape(-1, 12).astype(weights.dtype)).reshape(-1, 3, 4)


def applied(transforms: Floats, vertices: Floats) -> Floats:
    return np.einsum("vij,vj->vi", transforms[..., :3], vertices) + transforms[..., 3]
