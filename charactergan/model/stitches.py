"""Keeping seams shut. Each part is posed by itself, so neighbours are bent until their shared edge meets."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from charactergan.model.parts import Complex, Floats, Indices, as_pairs

PASSES = 3  # closing one seam may open the next


@dataclass(frozen=True, eq=False)
class Stitches:
    """A stitch is a point that two parts share in every drawing. Arrays are [side, stitch, ...]."""

    between: Indices  # the two parts
    places: Complex  # [..., drawing], in each part's frame before its bend
    give: Floats  # the share of a gap that each side closes
    influence: Floats  # [..., bend grid point], how a pull there bends the part
    reading: Floats  # [..., bend grid point], how the bend moves the stitch
    breaking: float  # the gap, in pixels, beyond which a stitch lets go rather than smear the parts

    def bends(self, affine: Floats, weights: Floats) -> Floats:
        """[part, 2, bend grid point] that close the gaps, for parts at `affine`, mixed by `weights`."""
        forward, back = affine[self.between, :2], np.linalg.inv(affine[:, :2])[self.between]
        local = as_pairs((self.places * weights[self.between]).sum(-1)) - affine[self.between, 2]
        pulls = np.zeros_like(local)
        gap = self._gap(local, back)
        holding = self.give / (1 + ((gap**2).sum(-1) / self.breaking**2) ** 2)
        for _ in range(PASSES):
            pulls += np.einsum("sni,snij->snj", gap * holding[..., None], forward)
            gap = self._gap(local - (self._response @ pulls.reshape(-1, 2)).reshape(local.shape), back)
        per_part = (np.arange(len(affine))[:, None] == self.between.ravel())[:, None] * pulls.reshape(-1, 2).T
        return per_part @ np.concatenate(self.influence)

    @staticmethod
    def _gap(local: Floats, back: Floats) -> Floats:
        seen = np.einsum("sni,snij->snj", local, back)
        return seen - seen[::-1]

    @cached_property
    def _response(self) -> Floats:
        """How a pull at each side of each stitch moves every other."""
        parts = self.between.ravel()
        return (np.concatenate(self.reading) @ np.concatenate(self.influence).T) * (parts[:, None] == parts)
