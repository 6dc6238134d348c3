"""A character's parts with their segments, handles and ends, all in one drawing's pose."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from charactergan.core.plane import Complex, Floats, Indices, unit
from charactergan.core.skeleton import Skeleton
from charactergan.puppet.fit.parts import TRUNK, Part, is_called, part_of
from charactergan.puppet.segments import Segments
from charactergan.puppet.skinning import Ends, Handles

STIFFNESS = 0.35  # in character sizes: keypoints within this of each other turn the trunk together
SHORTEST_BONE = 0.01  # in character sizes; a shorter one has no direction
STUBBY = 2.0  # an end turns with its whole bone if that is shorter than so many of its radii


@dataclass(frozen=True, eq=False)
class Anatomy:
    skeleton: Skeleton
    parts: list[Part]
    bind: Complex  # [keypoint]
    radii: Floats  # [keypoint]: half of the part's width there, in pixels
    size: float
    # By part: points along where it flows into its parent with no line between them.
    seams: dict[int, Complex] = field(default_factory=dict)

    @property
    def soft(self) -> bool:
        return all(part.kind in ("trunk", "rider") for part in self.parts)

    @cached_property
    def segments(self) -> Segments:
        trunk, rows = self.parts[TRUNK].keypoints, []
        for k in trunk:
            if part_of(self.parts, k) == TRUNK:
                neighbours = self.skeleton.neighbours(k)
                rows.append((TRUNK, k, [k, *([n for n in neighbours if n in trunk] or neighbours)]))
        for index, part in enumerate(self.parts[1:], 1):
            if part.kind == "rider":
                rows.append((index, *next(row for row in rows if row[0] == part.parent)[1:]))
            rows += [(index, end, [start, end]) for start, end in pairwise(part.keypoints)]
            rows += [(index, k, list(part.keypoints[-2:])) for k in part.features]
        members = np.array([np.isin(np.arange(len(self.bind)), row[2]) for row in rows])
        rest = members * (self.bind - (members @ self.bind / members.sum(1))[:, None])
        parts, owners = np.array([row[:2] for row in rows]).T
        return Segments(self.size, members, rest, owners, parts, self.soft)

    @cached_property
    def handles(self) -> Handles:
        """One for each of the trunk's keypoints; then each limb's, two to a bone, and one to a feature."""
        trunk, owner = self.parts[TRUNK].keypoints, self.segments.owner
        anchors, aims, parents = list(trunk), [self._trunk_aim(k) for k in trunk], [0] * len(trunk)
        segments = [self._nearest(k, np.flatnonzero(self.segments.part == TRUNK)) for k in trunk]
        for index, part in enumerate(self.parts):
            if part.kind in ("trunk", "rider"):
                continue
            last, own = anchors.index(part.keypoints[0]), np.flatnonzero(self.segments.part == index)
            for start, end in (*pairwise(part.keypoints), *((k, k) for k in part.features)):
                bone, each = self.bind[end] - self.bind[start], np.eye(len(self.bind))
                aim = (
                    (each[end] - each[start]) / bone if abs(bone) > SHORTEST_BONE * self.size else aims[last]
                )
                for anchor in dict.fromkeys((start, end)):
                    anchors, aims, parents = [*anchors, anchor], [*aims, aim], [*parents, last]
                    segments.append(own[owner[own] == end][0])
                last = len(anchors) - 1
        return Handles(self.bind, np.array(anchors), np.array(aims), np.array(parents), np.array(segments))

    @cached_property
    def ends(self) -> Ends:
        chains = [part.keypoints for part in self.parts if part.kind in ("head", "limb")]
        keypoints, pivots, axes = [], [], []
        for start, end in (chain[-2:] for chain in chains if self.skeleton.is_end(chain[-1])):
            bone = self.bind[end] - self.bind[start]
            whole = is_called(self.skeleton, start, "neck|wrist|ankle|foot|heel|hand") or (
                abs(bone) < STUBBY * self.radii[end] and not is_called(self.skeleton, start, "elbow|knee")
            )
            reach = abs(bone) if whole else min(self.radii[end], abs(bone) / 2)
            keypoints.append(end)
            pivots.append(self.bind[end] - reach * unit(bone))
            axes.append(unit(bone))
        return Ends(np.array(keypoints, np.int64), np.array(pivots, complex), np.array(axes, complex))

    @cached_property
    def switches(self) -> Indices:
        """[segment]: its part's nearest keypoint that has states, so that one repaints a whole arm."""
        stateful = [k for k, states in enumerate(self.skeleton.states) if len(states) > 1]
        switches = self.segments.owner.copy()
        for segment, (part, owner) in enumerate(zip(self.segments.part, self.segments.owner, strict=True)):
            part = self.parts[part].parent if self.parts[part].kind == "rider" else part
            own = [k for k in stateful if part_of(self.parts, k) == part]
            switches[segment] = min(own, key=self.skeleton.hops_from(owner).__getitem__, default=owner)
        return switches

    def _nearest(self, keypoint: int, segments: Indices) -> int:
        hops = self.skeleton.hops_from(keypoint)
        return int(min(segments, key=lambda segment: hops[int(self.segments.owner[segment])]))

    def _trunk_aim(self, keypoint: int) -> Complex:
        """The turn that best fits the trunk's keypoints around this one (Procrustes)."""
        trunk, weights = self.parts[TRUNK].keypoints, np.zeros(len(self.bind))
        for other, hops in self.skeleton.hops_from(keypoint).items():
            if other in trunk or (len(trunk) == 1 and hops == 1):
                away = abs(self.bind[other] - self.bind[keypoint]) / (STIFFNESS * self.size)
                weights[other] = 1 if self.soft else np.exp(-(away**2)) + 1e-6
        aim = weights * (self.bind - np.average(self.bind, weights=weights)).conj()
        return aim / ((aim @ self.bind).real + 1e-9)
