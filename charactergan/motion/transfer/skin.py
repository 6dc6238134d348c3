"""From the weights of the sampled points to those of a mesh's own vertices."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from charactergan.core.plane import Floats
from charactergan.motion.transfer.anatomy import ARM, BONES, LEG, LINEAGE, MIRRORED, among
from charactergan.motion.transfer.figure import Figure
from charactergan.motion.transfer.mesh import Indices, Mesh, crossed, normalised

# Lengths are shares of the height.
FACING_APART = 0.015  # how far it counts that two surfaces face different ways, as those of two legs do
NEAREST = 12
TRINKET = 0.06  # a loose piece that is smaller keeps its shape
SHORT = 0.04
# [bone, bone]: near 1 for bones that are few joints apart
KINSHIP = np.exp(-((np.abs(LINEAGE[:, None] - LINEAGE).sum(-1) / 3) ** 2))
FAINT = 0.03
INFLUENCES = 4  # bones to a vertex, as game engines take them
LIMBS = np.array([among(*(f"{bone}.{side}" for bone in limb)) for limb in (ARM, LEG) for side in "LR"])


@dataclass(frozen=True, eq=False)
class Welded:
    """Vertices in one place are one, so that no seam opens."""

    cloud: Floats  # [place, 6], at unit height
    triangles: Indices
    places: Indices  # [vertex]


def welded(mesh: Mesh, figure: Figure) -> Welded:
    points = figure.space.inwards(np.tile(mesh.vertices, 2)).numpy()[:, :3]
    keys = np.rint(points * 1e5).astype(np.int64) @ (1, 1 << 21, 1 << 42)
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    points, triangles = points[firsts], places[mesh.triangles]
    faces = np.repeat(crossed(points[triangles]), 3, axis=0)
    normals = np.stack([np.bincount(triangles.ravel(), axis, len(points)) for axis in faces.T], -1)
    return Welded(np.concatenate([points, normalised(normals.astype(float))], -1), triangles, places)


def carried(cloud: Floats, figure: Figure, weights: Floats) -> Floats:
    """The sampled points' `weights` at other places. A point's say fades as it drops out of the nearest."""
    scale = np.repeat([1, FACING_APART], 3)
    distances, nearest = KDTree(figure.parts.cloud[0].numpy() * scale).query(
        cloud * scale, NEAREST, workers=-1
    )
    say = _shares((distances[:, -1:] - distances).astype(np.float32) + 1e-9)
    rows = np.arange(len(cloud) + 1) * NEAREST
    return sparse.csr_array((say.ravel(), nearest.ravel(), rows), (len(cloud), len(weights))) @ weights


def vertex_weights(mesh: Mesh, figure: Figure) -> Floats:
    """[vertex, bone]"""
    surface = welded(mesh, figure)
    weights = carried(surface.cloud, figure, figure.bone_weights)
    links = _links(surface)
    weights = _by_piece(_evened(weights, links), surface, links)
    ranked = np.sort(weights, axis=1)
    weights = (weights - np.maximum(ranked[:, -INFLUENCES - 1, None], FAINT)).clip(0) + 1e-9 * (
        weights == ranked[:, -1:]
    )
    return _shares(weights)[surface.places].astype(np.float32)


def _links(surface: Welded) -> sparse.csr_array:
    """[place, place]: along the mesh's edges, the shorter the stronger. Each row sums to 1."""
    points, itself = surface.cloud[:, :3], np.arange(len(surface.cloud))
    starts, ends = surface.triangles.ravel(), np.roll(surface.triangles, 1, axis=1).ravel()
    starts, ends = np.concatenate([starts, ends, itself]), np.concatenate([ends, starts, itself])
    strength = 1 / (1 + (np.linalg.norm(points[starts] - points[ends], axis=1) / SHORT) ** 4)
    strength /= np.bincount(starts, strength)[starts]
    return sparse.csr_array((strength.astype(np.float32), (starts, ends)), (len(points),) * 2)


def _evened(weights: Floats, links: sparse.csr_array) -> Floats:
    """No vertex keeps a bone that is a stranger to its neighbours' bones, or differs much from them."""
    evened = weights
    for _ in range(3):
        evened = _shares(weights * (links @ (links @ evened) @ KINSHIP))
    return links @ (links @ evened)


def _by_piece(weights: Floats, surface: Welded, links: sparse.csr_array) -> Floats:
    """The networks see only where things are. What is joined to what settles the rest."""
    points, triangles = surface.cloud[:, :3], surface.triangles
    count, pieces = sparse.csgraph.connected_components(links, directed=False)
    areas = np.repeat(np.linalg.norm(crossed(points[triangles]), axis=-1), 3)
    areas = np.bincount(triangles.ravel(), areas, len(points)) + 1e-20
    members = sparse.csr_array((areas, (pieces, np.arange(len(points)))), (count, len(points)))
    flesh = members @ weights  # [piece, bone]
    means, limbs = _shares(flesh), flesh @ LIMBS.T

    # Hair that hangs beside an arm is not the arm.
    head = BONES.index("head")
    headgear = (means[:, head] > 0.7) & (limbs < 0.25 * limbs.sum(0)).all(1)
    strays = weights * (headgear[pieces, None] & LIMBS.any(0))
    # Nor does a boot go with the other foot that it touches.
    crossing = weights * ((limbs < 0.15 * limbs[:, [1, 0, 3, 2]]) @ LIMBS)[pieces] - strays
    crossing = crossing.clip(0)
    weights = weights - strays - crossing + crossing[:, MIRRORED]
    weights[:, head] += strays.sum(1)
    # A head, a hat or an eye that nowhere becomes a neck keeps its shape.
    necks = np.bincount(pieces, weights[:, head] < 0.3, count)
    weights[(headgear & (necks == 0))[pieces]] = among("head")

    centres = members @ points / members.sum(1)[:, None]
    radii = np.zeros(count)
    np.maximum.at(radii, pieces, np.linalg.norm(points - centres[pieces], axis=1))
    small = (radii < TRINKET / 2) & (np.bincount(pieces[triangles[:, 0]], minlength=count) > 2)
    return np.where(small[pieces, None], _shares(members @ weights)[pieces], weights)


def _shares(amounts: Floats) -> Floats:
    return amounts / amounts.sum(1, keepdims=True)
