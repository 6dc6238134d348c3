"""Posing the puppet so that it looks like a drawing, one chain of bones at a time.

Costs are in pixels: 1 for a pixel of the figure left bare or a pixel of the puppet on the background, and
0 to 1 for a pixel covered, by how unlike its cover is.
"""

from collections.abc import Collection
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from charactergan.character.proposing.puppet import TINY, Chain, Puppet
from charactergan.character.proposing.sketch import SIDE, Sketch, Spots

Costs = NDArray[np.floating]

PALETTE_SIZE, SAMPLES, BEAM = 48, 48, 32
TURNS = np.exp(2j * np.pi * np.arange(72) / 72)
STRETCHES = (0.85, 1, 1.15)
# What it costs to stray from the labelled drawings.
BEND_COST, DIRECTION_COST, STRETCH_COST = 6, 3, 150


@dataclass(frozen=True, eq=False)
class Fit:
    joints: Spots
    parts: NDArray[np.int_]  # per bone, the example whose part it wears


@dataclass(frozen=True, eq=False)
class Moves:
    """Every way of laying one bone from a given start: each part, stretch and turn."""

    samples: NDArray[np.int32]  # [move, sample], as flat offsets into [colour, row, column]
    weights: Costs  # pixels a sample
    vectors: Spots
    costs: Costs
    parts: NDArray[np.int_]


class Search:
    def __init__(self, puppet: Puppet, target: Sketch, known_joints: Spots) -> None:
        self.puppet, self.figure, self.known = puppet, target.figure, known_joints
        looks = target.looks()
        cv2.setRNGSeed(0)
        stop = (cv2.TERM_CRITERIA_MAX_ITER, 10, 0)
        palette = cv2.kmeans(
            looks, min(PALETTE_SIZE, len(looks)), np.empty(0), stop, 1, cv2.KMEANS_PP_CENTERS
        )[2]
        squares = ((palette[:, None] - looks) ** 2).sum(axis=2)
        self.cover_costs = np.ones((len(palette), SIDE, SIDE), np.float32)
        self.cover_costs[:, self.figure] = squares / (squares + 0.2 * looks.var(axis=0).sum() + 1)
        self.colours = {
            bone: [((part.looks[:, None] - palette) ** 2).sum(axis=2).argmin(axis=1) for part in parts]
            for bone, parts in puppet.parts.items()
        }
        self.moves = {bone: self._moves(bone) for bone in puppet.parts}

    def improved(self, fit: Fit) -> Fit:
        chains, done = self.puppet.chains(), list[Chain]()
        for chain in chains:
            twin = self.puppet.twin_of(chain)
            if twin not in chains:
                fit = min(fit, self._refit(chain, fit), key=self._cost)
            elif twin not in done:
                fit = self._refit_pair(chain, twin, fit)
            done.append(chain)
        return fit

    def _refit_pair(self, near: Chain, far: Chain, fit: Fit) -> Fit:
        """Two like limbs keep each other out of their places, so they are also tried afresh and swapped."""
        in_turn = self._refit(far, self._refit(near, fit))
        afresh = self._refit(near, self._refit(far, self._refit(near, fit, lifted=far)))
        fit = min(fit, in_turn, afresh, key=self._cost)
        joints = fit.joints.copy()
        joints[near + far] = joints[far + near]
        return min(fit, self._refit(far, self._refit(near, Fit(joints, fit.parts))), key=self._cost)

    def _refit(self, chain: Chain, fit: Fit, lifted: Collection[int] = ()) -> Fit:
        """The best way to lay the chain among the other bones, by beam search from its fixed start."""
        puppet, joints, parts = self.puppet, fit.joints.copy(), fit.parts.copy()
        costs, layers = self._drawn(fit, lifted=[*chain, *lifted])
        gains = {
            layer: self._gains(costs, layers, layer) for layer in {puppet.layers[bone] for bone in chain}
        }
        start = puppet.parents[chain[0]]
        ends, scores, steps = joints[[start]], np.zeros(1), []
        vectors = ends - joints[puppet.parents.get(start, start)]
        for bone in chain:
            moves = self.moves[bone]
            gained = gains[puppet.layers[bone]].take(_flat(ends)[:, None, None] + moves.samples, mode="clip")
            bends = self._bend_cost(bone, moves.vectors, vectors[:, None])
            scores = (scores[:, None] + gained.sum(axis=2) * moves.weights - moves.costs - bends).ravel()
            ends = np.add.outer(ends, moves.vectors).ravel()
            best = np.argsort(-scores)[:3000]
            best = best[np.sort(np.unique((ends[best] / 2).round(), return_index=True)[1])[:BEAM]]
            before, move = np.divmod(best, len(moves.vectors))
            ends, scores, vectors = ends[best], scores[best], moves.vectors[move]
            steps.append((bone, ends, moves.parts[move], before))
        winner = 0
        for bone, ends, worn, before in reversed(steps):
            for child in set(puppet.children(bone)) - set(chain):
                joints[puppet.branch(child)] += ends[winner] - joints[bone]
            joints[bone], parts[bone], winner = ends[winner], worn[winner], before[winner]
        return Fit(joints, parts)

    def _drawn(self, fit: Fit, lifted: Collection[int] = ()) -> tuple[Costs, NDArray[np.int_]]:
        """Per pixel, its cost and the layer that is uppermost there, or -1."""
        puppet, costs, layers = self.puppet, self.figure.astype(np.float32), np.full((SIDE, SIDE), -1)
        for bone in puppet.back_to_front:
            if bone not in lifted:
                worn, layer = fit.parts[bone], puppet.layers[bone]
                at = puppet.parts[bone][worn].placed(fit.joints[puppet.parents[bone]], fit.joints[bone])
                own = self.cover_costs[self.colours[bone][worn], *at]
                costs[at], layers[at] = np.where(layers[at] == layer, np.minimum(own, costs[at]), own), layer
        return costs, layers

    def _gains(self, costs: Costs, layers: NDArray[np.int_], layer: int) -> Costs:
        """What is saved by putting each colour on each pixel in that layer."""
        gains = costs - self.cover_costs
        gains[:, layers == layer] = gains[:, layers == layer].clip(0)
        gains[:, layers > layer] = 0
        gains[:, (layers >= 0) & ~self.figure] = -0.5  # no hiding behind a part that is astray itself
        return gains

    def _cost(self, fit: Fit) -> float:
        total, parents, joints = self._drawn(fit)[0].sum(), self.puppet.parents, fit.joints
        for bone, parent in parents.items():
            vector = joints[bone] - joints[parent]
            total += self._own_cost(bone, vector, self.puppet.parts[bone][fit.parts[bone]].length)
            total += self._bend_cost(bone, vector, joints[parent] - joints[parents.get(parent, parent)])
        return float(total)

    def _own_cost(self, bone: int, vectors: Spots, length: float) -> Costs:
        known = np.angle(self.known[:, bone] - self.known[:, self.puppet.parents[bone]])
        stretch = np.minimum((np.abs(vectors) / length - 1) ** 2, 0.1)
        return DIRECTION_COST * _strangeness(np.angle(vectors), known) + STRETCH_COST * stretch

    def _bend_cost(self, bone: int, vectors: Spots, parent_vectors: Spots) -> Costs | float:
        parents = self.puppet.parents
        if parents[bone] not in parents:
            return 0
        upper, middle, lower = self.known[:, [parents[parents[bone]], parents[bone], bone]].T
        known = np.angle((lower - middle) / (middle - upper + TINY))
        return BEND_COST * _strangeness(np.angle(vectors) - np.angle(parent_vectors), known)

    def _moves(self, bone: int) -> Moves:
        rows = []
        for index, (part, colours) in enumerate(
            zip(self.puppet.parts[bone], self.colours[bone], strict=True)
        ):
            chosen = np.linspace(0, len(colours) - 1, SAMPLES).round().astype(int)
            # A part without pixels gets one, of no weight.
            offsets, planes = np.append(part.offsets, 0)[chosen], np.append(colours, 0)[chosen] * SIDE**2
            for stretch in STRETCHES:
                samples = planes + _flat(np.outer(TURNS, stretch * offsets.real + 1j * offsets.imag))
                vectors = np.asarray(TURNS * stretch * part.length, complex)
                costs = self._own_cost(bone, vectors, part.length)
                weights, parts = np.full(len(TURNS), len(colours) / SAMPLES), np.full(len(TURNS), index)
                rows.append((samples.astype(np.int32), weights, vectors, costs, parts))
        return Moves(*map(np.concatenate, zip(*rows, strict=True)))


def _flat(spots: Spots) -> NDArray[np.int32]:
    return (spots.imag.round() * SIDE + spots.real.round()).astype(np.int32)


def _strangeness(angles: Costs, known: Costs) -> Costs:
    """From 0 for an angle that is known, to 2 for one that is opposite to all of them."""
    table = (1 - np.cos(np.subtract.outer(np.angle(TURNS), known))).min(axis=1)
    return table[np.round(angles * len(TURNS) / (2 * np.pi)).astype(int) % len(TURNS)]
