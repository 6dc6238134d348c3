"""What the shared textures miss in each drawing, and how much of it a pose gets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from charactergan.core.plane import Floats

UNIT = 1 / 127
DRAWINGS_MIXED = 3
# In character sizes: the distances over which the two kinds fade.
LIKE_RANGE, EXACT_RANGE = 0.15, 0.02


@dataclass(frozen=True, eq=False)
class Details:
    """Both [drawing, 4, height, width] over the atlas, int8 in UNITs."""

    like: Tensor  # grain, shading and folds, which suit any like pose
    exact: Tensor  # what lies beside other parts, and would be their ghost in any other pose

    def most_alpha(self) -> Tensor:
        return (self.like[:, 3].amax(0).float() + self.exact[:, 3].amax(0)) * UNIT

    def added(self, textures: Tensor, windows: Sequence[tuple[slice, slice]], distances: Floats) -> Tensor:
        """`textures` with details in each part's window, given its `distances` [part, drawing]."""
        textures = textures.clone()
        for stored, weights in zip((self.like, self.exact), detail_weights(distances), strict=True):
            for part, drawing in np.argwhere(weights).tolist():
                textures[:, *windows[part]].add_(
                    stored[drawing, :, *windows[part]], alpha=weights[part, drawing]
                )
        return textures


def detail_weights(distances: Floats) -> Floats:
    """[kind, part, drawing], of which at most DRAWINGS_MIXED drawings per part are not zero.

    A drawn pose gets all of its own, a far one next to none, and there is no jump between.
    """
    closeness = (LIKE_RANGE / (distances + 1e-5)) ** 1.5
    ranked = np.sort(np.hstack([np.zeros((len(closeness), DRAWINGS_MIXED)), closeness]), 1)
    closeness = (closeness - ranked[:, -DRAWINGS_MIXED - 1, None]).clip(min=0)
    like = closeness / (closeness.sum(1, keepdims=True) + 1)
    weights = np.stack([like, like * np.exp(-((distances / EXACT_RANGE) ** 2))])
    return weights * (weights > 0.03) * UNIT
