"""Labelled drawings cut up into one rigid part for each bone. A bone goes by the keypoint at its far end.

The search tries thousands of places for each bone, so this is far coarser than the puppet that draws frames.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from charactergan.character.label_warnings import left_right_pairs
from charactergan.character.proposing.sketch import GRID, Sketch, Spots, pixel_at
from charactergan.core.skeleton import Skeleton

Chain = list[int]  # bones, each hanging from the one before

TINY = 1e-3  # keeps a bone of no length from dividing by zero
SUBPIXELS = np.array([-1 - 1j, 1 + 1j, 1 - 1j, -1 + 1j]) / 4
FRONT_FIRST = 0.2  # in limb radii a layer: where limbs overlap, the pixels belong to the nearer one
SIDELINED = 1000  # a hidden bone owns no pixels


@dataclass(frozen=True, eq=False)
class Example:
    sketch: Sketch
    joints: Spots  # per keypoint, with a stand-in for each hidden one
    hidden: NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Part:
    offsets: Spots  # of its pixels from the bone's start, with the bone pointing along x
    length: float
    colours: NDArray[np.float32]
    looks: NDArray[np.float32]

    def placed(self, start: complex, end: complex) -> tuple[NDArray[np.int_], NDArray[np.int_]]:
        """Rows and columns, [subpixel, pixel]. The subpixels leave no holes in a part that is turned."""
        bone = end - start + TINY
        stretched = self.offsets.real * abs(bone) / self.length + 1j * self.offsets.imag
        return pixel_at(np.add.outer(SUBPIXELS, start + stretched * bone / abs(bone)))


class Puppet:
    def __init__(self, skeleton: Skeleton, examples: Sequence[Example]) -> None:
        self.layers = skeleton.layers
        self.parents = {k: parent for k, parent in skeleton.parents().items() if parent is not None}
        self.twins = {a: b for pair in left_right_pairs(skeleton) for a, b in (pair, pair[::-1])}
        self.back_to_front = sorted(self.parents, key=lambda bone: self.layers[bone])
        self.radii = self._measure_radii(examples)
        cuts = [self.cut(example) for example in examples]
        self.parts = {bone: [cut[bone] for cut in cuts] for bone in self.parents}  # one from each example

    def children(self, keypoint: int) -> list[int]:
        return [bone for bone, parent in self.parents.items() if parent == keypoint]

    def branch(self, bone: int) -> list[int]:
        return [bone, *(below for child in self.children(bone) for below in self.branch(child))]

    def twin_of(self, chain: Chain) -> Chain:
        """The same limb on the other side. If there is none, this is not among the chains."""
        return [self.twins.get(bone, -1) for bone in chain]

    def chains(self) -> list[Chain]:
        """The trunk's chains, then the limbs' from front to back. At a fork, the larger branch carries on."""
        chains: list[Chain] = []
        for bone in self.parents:
            if not any(bone in chain for chain in chains):
                chain = [bone]
                while onward := [
                    c for c in self.children(chain[-1]) if (c in self.twins) == (bone in self.twins)
                ]:
                    chain.append(
                        max(onward, key=lambda c: sum(len(self.parts[b][0].offsets) for b in self.branch(c)))
                    )
                chains.append(chain)
        return sorted(chains, key=lambda chain: (chain[0] in self.twins, -self.layers[chain[-1]]))

    def _measure_radii(self, examples: Sequence[Example]) -> dict[int, float]:
        """Half of each bone's thickness, from the drawing and side where least else lies against it."""
        depths = [cv2.distanceTransform(e.sketch.figure.view(np.uint8), cv2.DIST_L2, 3) for e in examples]
        radii = {
            bone: min(
                float(np.median(depth[pixel_at(np.linspace(e.joints[parent], e.joints[bone], 9))]))
                for e, depth in zip(examples, depths, strict=True)
            )
            for bone, parent in self.parents.items()
        }
        return {
            bone: min(radius, radii.get(self.twins.get(bone, bone), radius)) + 0.5
            for bone, radius in radii.items()
        }

    def cut(self, example: Example) -> dict[int, Part]:
        sketch, joints = example.sketch, example.joints
        spots, colours, looks = GRID[sketch.figure], sketch.picture[sketch.figure], sketch.looks()
        offsets, lengths, distances = {}, {}, []
        for bone, parent in self.parents.items():
            vector = joints[bone] - joints[parent] + TINY
            lengths[bone] = abs(vector)
            offsets[bone] = (spots - joints[parent]) * abs(vector) / vector
            away = np.abs(offsets[bone] - offsets[bone].real.clip(0, abs(vector))) / self.radii[bone]
            distances.append(away - FRONT_FIRST * self.layers[bone] + SIDELINED * example.hidden[bone])
        owners = np.argmin(distances, axis=0)
        owned = {bone: owners == index for index, bone in enumerate(self.parents)}
        return {
            bone: Part(offsets[bone][own], lengths[bone], colours[own], looks[own])
            for bone, own in owned.items()
        }
