"""Which picture each segment has in each drawing. A part has one more for each state, facing and flip."""

from dataclasses import dataclass

import numpy as np

from charactergan.core.plane import Indices
from charactergan.core.pose import state_numbers
from charactergan.puppet.fit.analysis import Analysis
from charactergan.puppet.fit.flips import flipped_ends


@dataclass(frozen=True, eq=False)
class Variants:
    parts: Indices  # [tile]; the first tiles are the parts as the bind drawing has them
    drawn: Indices  # [drawing, segment], tiles


def find_variants(analysis: Analysis) -> Variants:
    anatomy, examples = analysis.anatomy, analysis.examples
    segments, ends = anatomy.segments, anatomy.ends.keypoints
    states = np.array([state_numbers(examples.skeleton, pose) for pose in examples.poses])[
        :, anatomy.switches
    ]
    flipped = np.zeros(states.shape, bool)
    if len(examples) > 2 and len(ends):
        starts = [examples.skeleton.neighbours(end)[0] for end in ends]
        found = flipped_ends(
            examples.pictures, examples.points[:, starts], examples.points[:, ends], anatomy.size
        )
        flipped = found @ (ends[:, None] == segments.owner)
    turned = np.broadcast_to(examples.turned[:, None], states.shape)
    ways = np.stack([states, turned, flipped], 2)
    tiles: dict[tuple[int, ...], int] = {(part,): part for part in range(len(anatomy.parts))}
    drawn = np.zeros(states.shape, np.int64)
    for (drawing, segment), _ in np.ndenumerate(drawn):
        key: tuple[int, ...] = (int(segments.part[segment]),)
        way = ways[drawing, segment]
        if (way != ways[analysis.bind, segment]).any():
            switch = anatomy.switches[segment] if way[0] != states[analysis.bind, segment] else -1
            key += (int(switch), *way)
        drawn[drawing, segment] = tiles.setdefault(key, len(tiles))
    return Variants(np.array([key[0] for key in tiles]), drawn)
