"""Laying the mesh onto each drawing: Gauss-Newton on keypoints, ends' turns and vertices' offsets.

Moving a keypoint is cheaper than bending the mesh, so a click that is a little off is put right, and the
offsets keep only what skinning cannot do.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import cho_solve_banded, cholesky_banded
from scipy.sparse import coo_array, csr_array, eye_array, vstack
from scipy.spatial import KDTree

from charactergan.core.plane import Complex, Floats, Indices, as_pairs
from charactergan.puppet.fit.meshing import Meshes
from charactergan.puppet.grid import Grid

# Costs, beside a mismatch that is summed over the character's area. Lengths count in character sizes.
MISCLICK = 0.5  # per squared move of a keypoint
TURNING = 0.0005  # per squared radian
SHIFTING, STRETCHING = 5.0, 0.05  # per area and squared offset, or squared strain
CURVING_RADIUS = 0.12  # bends tighter than this cost more than they stretch
BOLDNESS = 1.5  # the robust mismatch is flatter than the parabola that stands in for it
LONGEST_STEP = 1.5  # samples


@dataclass(frozen=True, eq=False)
class Fit:
    """Of the mesh to one drawing."""

    clicks: Complex  # [keypoint]
    points: Complex
    turns: Floats  # [end]
    offsets: Complex  # [vertex]

    def motion(self, meshes: Meshes) -> tuple[Complex, Complex]:
        """Where the vertices are, and the turn that an offset of each goes through."""
        anatomy, skin = meshes.anatomy, meshes.skin
        zoom = anatomy.segments.zoom(self.points)
        turn, shift = skin.blended(anatomy.handles.motions(self.points, zoom), zoom)
        rest = replace(skin, rest=skin.rest + self.offsets).with_ends(anatomy.ends, self.turns).rest
        return turn * rest + shift, turn * np.exp(1j * (skin.end_shares @ self.turns))


def remeshed(fits: list[Fit], old: Meshes, new: Meshes) -> list[Fit]:
    offsets, columns = np.array([fit.offsets for fit in fits]), []
    for source, start, target in zip(old.grids, old.starts, new.grids, strict=False):
        away, nearest = KDTree(as_pairs(source.rest)).query(as_pairs(target.rest), 4)
        weights = 1 / (away + 0.01) ** 2
        columns.append((offsets[:, start + nearest] * weights).sum(2) / weights.sum(1))
    return [replace(fit, offsets=row) for fit, row in zip(fits, np.hstack(columns), strict=True)]


class Registration:
    def __init__(self, meshes: Meshes) -> None:
        self._meshes, anatomy = meshes, meshes.anatomy
        self._energies = [_energy(grid, anatomy.size) for grid in meshes.grids]
        self._bands = [_banded(energy) for energy in self._energies]
        # An end that turns with its whole bone has keypoints for that.
        is_rigid = np.isin(anatomy.ends.pivots.round(6), anatomy.bind.round(6)) | np.isin(
            anatomy.ends.keypoints, [part.keypoints[-1] for part in anatomy.parts if part.kind == "head"]
        )
        self.turning_ends = np.flatnonzero(~is_rigid)

    def slopes(self, fit: Fit) -> Complex:
        """[vertex, parameter]: how it moves with each keypoint's x and y, and with each turning end."""
        meshes, small, count = self._meshes, 1e-3, len(fit.points)
        moves = small * np.eye(2 * count).view(complex)
        changed = [replace(fit, points=fit.points + move) for move in moves]
        changed += [
            replace(fit, turns=fit.turns + t) for t in small * np.eye(len(fit.turns))[self.turning_ends]
        ]
        moved: Complex = np.array([each.motion(meshes)[0] for each in changed])
        return (moved - fit.motion(meshes)[0]).T / small

    def stepped(self, fit: Fit, slopes: Complex, sums: Floats, step: int, stiffness: float) -> Fit:
        """`sums` are `Gradients.vertices` for samples `step` pixels apart. All is in pixels from here on."""
        meshes, size, count = self._meshes, self._meshes.anatomy.size, 2 * len(fit.points)
        turn = fit.motion(meshes)[1]
        # Into each vertex's own frame, in which its offset counts.
        frames = np.stack([as_pairs(turn), as_pairs(1j * turn)], 1)
        pulls = (frames @ sums[:, :2, None])[..., 0] * (step / size**2)
        curvatures = frames @ sums[:, [[2, 3], [3, 4]]] @ frames.swapaxes(1, 2) / (BOLDNESS * size**2)
        levers = as_pairs(slopes / turn[:, None]).swapaxes(1, 2)  # [vertex, 2, parameter]

        costs = 2 * np.repeat([MISCLICK / size**2, TURNING], [count, len(self.turning_ends)])
        present = np.concatenate([(fit.points - fit.clicks).view(float), fit.turns[self.turning_ends]])
        normal, gradient, eliminated = np.diag(costs), costs * present, []
        for energy, band, start, stop in zip(
            self._energies, self._bands, meshes.starts, meshes.starts[1:], strict=False
        ):
            own = slice(start, stop)
            used = np.flatnonzero(np.abs(levers[own]).max((0, 1)) > 1e-4)
            lever, pull = levers[own][..., used].reshape(-1, len(used)), pulls[own].ravel()
            coupling = (curvatures[own] @ levers[own][..., used]).reshape(lever.shape)
            band = band * stiffness
            band[0] += curvatures[own][:, [0, 1], [0, 1]].ravel()
            band[1, ::2] += curvatures[own, 0, 1]
            force = pull + stiffness * (energy @ fit.offsets[own]).view(float)
            factor = cholesky_banded(band, lower=True, check_finite=False), True
            solved = cho_solve_banded(factor, np.column_stack([force, coupling]), check_finite=False)
            # The Schur complement leaves only the keypoints and turns to solve for.
            normal[np.ix_(used, used)] += coupling.T @ (lever - solved[:, 1:])
            gradient[used] += lever.T @ pull - coupling.T @ solved[:, 0]
            eliminated.append((used, solved))
        change = -np.linalg.solve(normal, gradient)
        bend = -np.concatenate([solved @ np.append(1, change[used]) for used, solved in eliminated]).view(
            complex
        )

        seen = sums[:, 2] + sums[:, 4] > 0
        longest = np.quantile(np.abs(slopes @ change + turn * bend)[seen], 0.98) if seen.any() else 0
        share = min(1, LONGEST_STEP * step / (longest + 1e-9))
        turns = fit.turns.copy()
        turns[self.turning_ends] += share * change[count:]
        points = fit.points + share * change[:count].view(complex)
        return Fit(fit.clicks, points, turns, fit.offsets + share * bend)


def _energy(grid: Grid, size: float) -> csr_array:
    """[vertex, vertex]: the Hessian of the cost of offsets in pixels, for a membrane and a thin plate."""
    numbers, cell, count = grid.numbers, grid.cell / size, len(grid.rest)

    def differences(stencil: Indices) -> coo_array:
        windows = np.lib.stride_tricks.sliding_window_view(numbers, stencil.shape).reshape(-1, stencil.size)
        windows = windows[(windows >= 0).all(1)]
        rows = np.arange(len(windows)).repeat(stencil.size)
        return coo_array(
            (np.tile(stencil.ravel(), len(windows)), (rows, windows.ravel())), (len(windows), count)
        )

    slope, curve, twist = np.array([[1, -1]]), np.array([[1, -2, 1]]), np.array([[1, -1], [-1, 1]])
    membrane = vstack([differences(slope), differences(slope.T)])
    curves = (curve, curve.T, twist, twist) if min(numbers.shape) > 2 else (twist,)
    plate = vstack([differences(stencil) for stencil in curves])
    bending = membrane.T @ membrane + (CURVING_RADIUS / cell) ** 2 * (plate.T @ plate)
    return csr_array(2 / size**2 * (SHIFTING * cell**2 * eye_array(count) + STRETCHING * bending))


def _banded(energy: csr_array) -> Floats:
    """For x and y side by side, as LAPACK stores the lower half."""
    entries = energy.tocoo()
    lower = entries.row >= entries.col
    below, columns = 2 * (entries.row - entries.col)[lower], 2 * entries.col[lower]
    band = np.zeros((below.max() + 1, 2 * energy.shape[0]))
    band[below, columns] = band[below, columns + 1] = entries.data[lower]
    return band
