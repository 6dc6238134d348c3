"""Between the drawings' pixels and the plane's own space, where the character stands upright facing -Y."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector
from numpy.typing import ArrayLike

from charactergan.core.pose import Points

PIXELS_PER_UNIT = 256  # a power of two, so that single precision loses nothing in the scaling
FRONT = Vector((0, -1, 0))


def to_local(plane: Object, point: Sequence[float]) -> Vector:
    left, bottom = plane.charactergan.origin
    return Vector((point[0] - left, 0, bottom - point[1])) / PIXELS_PER_UNIT


def to_pixels(plane: Object, places: ArrayLike) -> Points:
    """Rounded, so that the same pose reads the same from empties, from bones and from a file."""
    flat = np.array(places, np.float64)[:, ::2] * (PIXELS_PER_UNIT, -PIXELS_PER_UNIT)
    return (flat + tuple(plane.charactergan.origin)).round(2) + 0.0


def is_plain_child(target: Object, plane: Object) -> bool:
    return target.parent == plane and target.parent_type == "OBJECT" and not target.constraints


def in_plane_space(target: Object, plane: Object) -> Matrix:
    if is_plain_child(target, plane):  # exact wherever the plane is, and even if it is scaled to nothing
        return target.matrix_parent_inverse @ target.matrix_basis
    return plane.matrix_world.inverted_safe() @ target.matrix_world
