"""Triangle meshes, and the points on their surface that the networks see in their place."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from charactergan.core.limits import MAX_MESH_COORDINATE, MAX_MESH_TRIANGLES, MAX_MESH_VERTICES
from charactergan.core.plane import Floats
from charactergan.errors import CharacterGANError

Indices = NDArray[np.integer]

SOURCE_POINTS = 4096
SURPLUS = 8  # points drawn for each one that is kept
CELLS = 20  # along the mesh's longest side, in the grid that tells where the surface is crowded


@dataclass(frozen=True, eq=False)
class Mesh:
    name: str  # for messages
    vertices: Floats  # [vertex, 3], of any unit
    triangles: Indices  # [triangle, 3]

    def __post_init__(self) -> None:
        require_size(self.name, len(self.vertices), len(self.triangles))
        if not (np.abs(self.vertices) < MAX_MESH_COORDINATE).all():
            raise CharacterGANError(f"{self.name} has positions that are not numbers, or too large.")


def require_size(name: str, vertices: int, triangles: int) -> None:
    if vertices > MAX_MESH_VERTICES or triangles > MAX_MESH_TRIANGLES:
        raise CharacterGANError(
            f"{name} is too dense: a mesh may have {MAX_MESH_VERTICES:,} vertices and "
            f"{MAX_MESH_TRIANGLES:,} triangles."
        )


def crossed(corners: Floats) -> Floats:
    """Of triangles [..., corner, 3]: the normal, twice as long as the area."""
    return np.cross(corners[..., 1, :] - corners[..., 0, :], corners[..., 2, :] - corners[..., 0, :])


def normalised(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-30)


@dataclass(frozen=True, eq=False)
class Samples:
    """Places on a surface, which go with it as it moves. Holes, loose pieces and density do not matter."""

    corners: Indices  # [point, 3]: vertices
    shares: Floats  # [point, 3]: barycentric

    def of(self, values: Floats) -> Floats:
        """From [vertex, n] to [point, n]."""
        return np.einsum("pc,pcn->pn", self.shares, values[self.corners])

    def cloud(self, vertices: Floats) -> Floats:
        """[point, 6]: position and normal."""
        return np.concatenate([self.of(vertices), normalised(crossed(vertices[self.corners]))], axis=-1)


def sample_surface(mesh: Mesh, count: int) -> Samples:
    """In random order, and the same every time. Even by area, but layers of hair or cloth count as one."""
    random, drawn = np.random.default_rng(0), count * SURPLUS
    areas = np.linalg.norm(crossed(mesh.vertices[mesh.triangles]), axis=-1).cumsum(dtype=np.float64)
    if not areas.any():
        raise CharacterGANError(f"{mesh.name} has no faces, or none with an area.")
    faces = np.searchsorted(areas, (np.arange(drawn) + 0.5) / drawn * areas[-1])
    pool = Samples(mesh.triangles[faces], random.dirichlet(np.ones(3), drawn))
    points = pool.of(mesh.vertices)
    # A speck that was left far from the character would count towards its height.
    low, high = np.quantile(points, (0.005, 0.995), axis=0)
    near = (np.abs(points - (low + high) / 2) <= (high - low).max()).all(1)
    pool, points = Samples(pool.corners[near], pool.shares[near]), points[near]
    cells = ((points - points.min(0)) / np.ptp(points, axis=0).max() * CELLS).astype(int)
    cells = np.ravel_multi_index(tuple(cells.T), (CELLS + 1,) * 3)
    counts = np.bincount(cells)
    odds = 1 / np.maximum(counts[cells], np.median(counts[counts > 0]))
    chosen = random.permutation(random.choice(len(odds), count, replace=False, p=odds / odds.sum()))
    return Samples(pool.corners[chosen], pool.shares[chosen])


@dataclass(frozen=True, eq=False)
class Recording:
    """All that is kept of an animated mesh."""

    name: str
    rest: Floats  # [point, 6]
    frames: Floats  # [frame, point, 6]


def record(rest: Mesh, frames: Iterable[Floats]) -> Recording:
    """`frames` are the same vertices, posed. Taken one at a time, they need not all fit in memory."""
    samples = sample_surface(rest, SOURCE_POINTS)
    clouds = [samples.cloud(vertices).astype(np.float32) for vertices in frames]
    return Recording(rest.name, samples.cloud(rest.vertices), np.array(clouds))
