"""The local transform of one object or bone at many frames, and matrix arithmetic over those frames."""

from collections.abc import Sequence

import numpy as np
from mathutils import Euler, Matrix, Quaternion
from numpy.typing import ArrayLike

from charactergan.core.plane import Floats

from .channels import Channel, Values, rotation_channel
from .controls import Control

DECIMALS = 6  # drops the noise of the arithmetic, and less than a thousandth of a pixel


class Transform:
    """Starts from `values`, or from the control as it is for a channel that they lack."""

    def __init__(self, control: Control, values: Values) -> None:
        self.control = control
        self._channels = Channel(control, "location"), rotation_channel(control), Channel(control, "scale")
        self.location, self._angles, self.scale = (
            values[channel] if channel in values else channel.get()[None] for channel in self._channels
        )
        self.rotation = self._start = np.array([self._matrix(row) for row in self._angles.tolist()])
        self._spin: tuple[int, Floats] | None = None

    @property
    def linear(self) -> Floats:
        return self.rotation * self.scale[:, None]

    def spin(self, axis: int, angles: Floats) -> None:
        """Of the Euler angles that give its rotation, choose those that are nearest to these."""
        self._spin = axis, angles

    def values(self) -> Values:
        angles = self._angles if self.rotation is self._start else self._rotation_values()
        if self._spin and self._channels[1].name == "rotation_euler":
            axis, wanted = self._spin
            turns = np.round((wanted - angles[:, axis]) / (2 * np.pi))
            angles = angles + 2 * np.pi * turns[:, None] * np.eye(3)[axis]
        parts = (part.round(DECIMALS) + 0.0 for part in (self.location, angles, self.scale))
        return dict(zip(self._channels, parts, strict=True))

    def _matrix(self, row: list[float]) -> Matrix:
        mode = self.control.rotation_mode
        if mode == "AXIS_ANGLE":
            return Matrix.Rotation(row[0], 3, row[1:])
        return (Quaternion(row).normalized() if mode == "QUATERNION" else Euler(row, mode)).to_matrix()

    def _rotation_values(self) -> Floats:
        """Each is near its own start if there is one a frame, or else near the one before."""
        mode, starts = self.control.rotation_mode, self._angles.tolist()
        rows: list[tuple[float, ...]] = []
        for frame, matrix in enumerate(map(Matrix, self.rotation.tolist())):
            near = starts[frame] if frame < len(starts) else rows[-1]
            if mode == "AXIS_ANGLE":
                axis, angle = matrix.to_quaternion().to_axis_angle()
                rows.append((angle, *axis))
            elif mode == "QUATERNION":
                quaternion = matrix.to_quaternion()
                quaternion.make_compatible(Quaternion(near))
                rows.append(quaternion[:])
            else:
                rows.append(matrix.to_euler(mode, Euler(near, mode))[:])
        return np.array(rows)


def affine(linear: Floats, translation: Floats) -> Floats:
    """[frame, 4, 4]"""
    matrices = np.zeros((max(len(linear), len(translation)), 4, 4))
    matrices[:, :3, :3], matrices[:, :3, 3], matrices[:, 3, 3] = linear, translation, 1
    return matrices


def inverse(matrices: Floats) -> Floats:
    """One that is scaled to nothing is inverted as if it were only tiny."""
    flat = np.abs(np.linalg.det(matrices)) < 1e-30
    return np.linalg.inv(matrices + 1e-8 * flat[:, None, None] * np.eye(matrices.shape[-1]))


def applied(matrices: Floats, vectors: Floats) -> Floats:
    """A 4 by 4 matrix takes them as points."""
    turned = np.einsum("...ij,...j->...i", matrices[:, :3, :3], vectors)
    return turned + matrices[:, :3, 3] if matrices.shape[-1] == 4 else turned


def normalized(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def rotations(axes: ArrayLike, angles: Floats) -> Floats:
    """Rodrigues' formula, about unit axes."""
    cross = np.cross(np.eye(3), np.array(axes, np.float64, ndmin=2)[:, None])
    sine, cosine = np.sin(angles)[:, None, None], np.cos(angles)[:, None, None]
    return np.eye(3) + sine * cross + (1 - cosine) * (cross @ cross)


def best_turn(pairs: Sequence[tuple[Floats, Floats]], normal: Floats) -> Floats:
    """The angle about `normal` that best takes the first vectors to the second (Procrustes), NaN aside."""
    cosine = sum(np.nan_to_num((a * b).sum(-1)) for a, b in pairs)
    sine = sum(np.nan_to_num((np.cross(a, b) * normal).sum(-1)) for a, b in pairs)
    return np.where(np.hypot(sine, cosine) > 1e-12, np.arctan2(sine, cosine), 0)
