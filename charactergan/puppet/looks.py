"""Which picture each segment shows in a pose."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from charactergan.core.plane import Complex, Flags, Floats, Indices

OTHER_FACING = 100  # added to a distance, so that any drawing that faces the right way is nearer


@dataclass(frozen=True, eq=False)
class Looks:
    """A look is one segment's triangles with one picture on them. It has one for each way that it was drawn:
    by state, by facing, and mirrored or not. In pixel art, every drawing has its own."""

    triangles: Indices  # [triangle, 3], vertices
    texels: Complex  # [triangle, 3], in the atlas
    starts: Indices  # [look + 1], into the triangles
    tiles: Indices  # [look]
    drawn: Indices  # [drawing, segment], the look that each has
    switches: Indices  # [segment], the keypoint whose state it follows
    states: Indices  # [drawing, keypoint], see `state_numbers`
    turned: Flags  # [drawing]: found to face the other way, and flipped for training

    def choose(self, states: Indices, turned: bool, distances: Floats) -> Indices:
        """[segment]: the looks of the nearest drawings in these `states`. Looks are never blended."""
        ranking = distances + OTHER_FACING * (self.turned != turned)
        ranking[self._segment_states != states[self.switches, None]] = np.inf
        return self.drawn[ranking.argmin(1), np.arange(len(ranking))]

    @cached_property
    def _segment_states(self) -> Indices:
        return self.states[:, self.switches].T
