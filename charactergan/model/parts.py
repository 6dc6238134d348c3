"""The pieces that the guide draws a character with, and where a pose puts each of them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from charactergan.core.plane import Complex, Floats, unit
from charactergan.core.skeleton import Skeleton

Indices = NDArray[np.int64]

# Bones at a hub are one part if the distance between their ends varies less than this share of the size.
RIGID_SPREAD = 0.04
# How far a bone's picture follows its keypoints beyond the lengths that were drawn.
LEAST_STRETCH, MOST_STRETCH = 0.55, 1.45
# A pose whose bones are all within this factor of their drawn lengths is not zoomed.
ZOOM_SLACK = 1.12


@dataclass(frozen=True, eq=False)
class Placement:
    """Where each part lies in each pose: all [..., part]."""

    origin: Complex
    turn: Complex  # rotation, times the pose's zoom
    stretch: Floats  # along the part's own x

    def to_part(self, points: Complex) -> Complex:
        """[..., part, n] from the canvas into the parts' own frames."""
        local = (points - self.origin[..., None]) / self.turn[..., None]
        return local.real / self.stretch[..., None] + 1j * local.imag

    def to_canvas(self, points: Complex) -> Complex:
        stretched = points.real * self.stretch[..., None] + 1j * points.imag
        return stretched * self.turn[..., None] + self.origin[..., None]


@dataclass(frozen=True, eq=False)
class Parts:
    """A part is a bone, several bones that move as one (a trunk), or the tip beyond a last keypoint."""

    size: float  # the square root of the character's area, in pixels: the unit of every setting
    members: NDArray[np.bool_]  # [part, keypoint], the keypoints that aim the part
    rest: Complex  # [part, keypoint], where those lie in the part's frame, about their mean
    owner: Indices  # [part], the keypoint whose layer and state the part takes
    is_tip: NDArray[np.bool_]  # [part]
    stretch_range: Floats  # [2, part]

    def __len__(self) -> int:
        return len(self.owner)

    def place(self, points: Complex) -> Placement:
        """The placement that follows keypoints [..., keypoint] exactly."""
        origin, rotation, length = self._fitted(points)
        zoom = self._zoom(length)
        stretch = np.where(self.is_tip, 1.0, (length / zoom).clip(*self.stretch_range))
        return Placement(origin, rotation * zoom, stretch)

    def zoom(self, points: Complex) -> float:
        return self._zoom(self._fitted(points)[2]).item()

    def _fitted(self, points: Complex) -> tuple[Complex, Complex, Floats]:
        origin, aim, along = (points @ sums for sums in self._sums)
        rotation = unit(aim)
        return origin, rotation, (along / rotation).real

    def _zoom(self, length: Floats) -> Floats:
        ranked = np.sort(length[..., ~self.is_tip])
        middle = ranked.shape[-1] // 2
        typical = np.log(((ranked[..., middle, None] + ranked[..., ~middle, None]) / 2).clip(0.25, 4))
        return np.exp(np.sign(typical) * (4 * (abs(typical) - np.log(ZOOM_SLACK))).clip(0, abs(typical)))

    @cached_property
    def _sums(self) -> Complex:
        """[3, keypoint, part]. `rest` sums to zero, so no centre needs taking off."""
        centre = self.members / self.members.sum(1, keepdims=True)
        origin = np.where(self.is_tip[:, None], np.eye(centre.shape[1])[self.owner], centre)
        along = self.rest.real / ((self.rest.real**2).sum(1, keepdims=True) + 1e-9)
        return np.array([origin.T, self.rest.conj().T, along.T])


def find_parts(skeleton: Skeleton, points: Complex, size: float) -> Parts:
    """Split a skeleton into parts, given its keypoints [drawing, keypoint] with none hidden."""
    parents = skeleton.parents()
    order = list(parents)
    bones = [tuple(sorted(bone, key=order.index)) for bone in skeleton.bones]
    leaves = [k for k in order if len(skeleton.neighbours(k)) == 1]

    groups: list[tuple[list[int], int, bool]] = []
    for hub in order:
        trunk = _trunk(skeleton, hub, points, size)
        trunk = [end for end in trunk if (hub, end) in bones or (end, hub) in bones]
        if len(trunk) > 1:
            groups.append(([hub, *trunk], hub, False))
            bones = [bone for bone in bones if not (hub in bone and sum(bone) - hub in trunk)]
    groups += [(list(bone), bone[1], False) for bone in bones]
    groups += [([skeleton.neighbours(leaf)[0], leaf], leaf, True) for leaf in leaves]

    members = np.zeros((len(groups), len(order)), bool)
    rest = np.zeros(members.shape, complex)
    for part, (keypoints, _, _) in enumerate(groups):
        members[part, keypoints] = True
        rest[part, keypoints] = _mean_shape(points[:, keypoints])
    owner, is_tip = (np.array([group[i] for group in groups]) for i in (1, 2))
    unlimited = Parts(size, members, rest, owner, is_tip, np.array([[0.2], [5.0]]))
    drawn = unlimited.place(points).stretch
    limits = np.stack([drawn.min(0).clip(max=LEAST_STRETCH), drawn.max(0).clip(min=MOST_STRETCH)])
    return Parts(size, members, rest, owner, is_tip, limits)


def _trunk(skeleton: Skeleton, hub: int, points: Complex, size: float) -> list[int]:
    """The hub's neighbours that keep their places about it. A last keypoint always stays free to move."""
    if len(skeleton.neighbours(hub)) < 3:
        return []
    ends = [k for k in skeleton.neighbours(hub) if len(skeleton.neighbours(k)) > 1]
    spread = np.abs(points[:, :, None] - points[:, None, :]).std(0)
    while any(spread[a, b] > RIGID_SPREAD * size for a, b in combinations(ends, 2)):
        ends.remove(max(ends, key=lambda end: spread[end, [hub, *ends]].sum()))
    return ends


def _mean_shape(points: Complex) -> Complex:
    """The Procrustes mean of [drawing, n], with its long axis on x, pointing from the first to the last."""
    centred = points - points.mean(1, keepdims=True)
    widest = centred[np.abs(centred).sum(1).argmax()]
    shape = (centred / unit(centred @ widest.conj())[:, None]).mean(0)
    shape = shape / np.sqrt(unit((shape**2).sum()))
    return shape if (shape[-1] - shape[0]).real >= 0 else -shape
