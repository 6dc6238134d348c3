"""Between the drawings' pixels and the plane's own space, where the character stands upright facing -Y."""

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector
from numpy.typing import ArrayLike

from charactergan.core.pose import Points

PIXELS_PER_UNIT = 256  # a power of two, so that single precision loses nothing in the scaling
FRONT = Vector((0, -1, 0))


def to_local(plane: Object, point: ArrayLike) -> Vector:
    return Vector(to_places(plane, point))


def to_places(plane: Object, points: ArrayLike) -> Points:
    """[..., 3] from [..., 2]."""
    flat = (np.asarray(points) - tuple(plane.charactergan.origin)) / PIXELS_PER_UNIT
    return flat @ np.array([(1, 0, 0), (0, 0, -1)])


def to_pixels(plane: Object, places: ArrayLike) -> Points:
    """Rounded, so that the same pose reads the same from empties, from bones and from a file."""
    flat = np.array(places, np.float64)[:, ::2] * (PIXELS_PER_UNIT, -PIXELS_PER_UNIT)
    return (flat + tuple(plane.charactergan.origin)).round(2) + 0.0


def in_plane_space(target: Object, plane: Object, known: dict[Object, Matrix] | None = None) -> Matrix:
    """Exact for the plane's plain descendants, wherever it stands and even if it is scaled to nothing."""
    if target == plane:
        return Matrix()
    known = {} if known is None else known
    if target not in known:
        if (parent := target.parent) and target.parent_type == "OBJECT" and not target.constraints:
            above = in_plane_space(parent, plane, known)
            known[target] = above @ target.matrix_parent_inverse @ target.matrix_basis
        else:
            known[target] = plane.matrix_world.inverted_safe() @ target.matrix_world
    return known[target]
