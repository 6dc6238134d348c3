"""Gradient descent on the puppet at the resolution of its atlas."""

import math
from collections.abc import Iterable

import torch
from torch import Tensor

from charactergan.model.blocks import block_side
from charactergan.model.painting import Stack, Strokes, locate, paint
from charactergan.training.fitting.cels import CelBlocks
from charactergan.training.fitting.priors import Priors
from charactergan.training.fitting.puppet import Puppet

SAMPLES_PER_STEP = 120_000
STEPS_PER_COVER = 40  # then the parts have moved, and the blocks that they touch are found again
TEXTURE_RATE, MOVE_RATE, BEND_RATE = 0.04, 0.15, 0.08  # the last two in texels
# Colour is judged on white, where a cut-out's guessed alpha does no harm, and alpha counts for less.
_JUDGED = [[1, 0, 0, -1], [0, 1, 0, -1], [0, 0, 1, -1], [0, 0, 0, 0.6]]
_NEGLIGIBLE = 0.05

Batch = tuple[Stack, Tensor, Tensor | None]  # with what is wanted, and how far that is trusted


class Level:
    def __init__(self, puppet: Puppet) -> None:
        self.puppet = puppet
        texel = puppet.atlas.texel
        self.grid = puppet.examples.grid(texel, block_side(puppet.parts.size / texel))
        pictures = (puppet.examples.sampled(d, self.grid) for d in range(len(puppet.examples)))
        self._drawings = self.grid.split(torch.stack([(p * 255).round().byte() for p in pictures])).to(
            puppet.device
        )
        self._cels = puppet.cels and CelBlocks(puppet.cels, self.grid, puppet.device)
        self._judged = puppet.textures.new_tensor(_JUDGED)

    def fit(self, steps: Iterable[float], bend_levels: int, stiffness: float = 1.0) -> None:
        """`steps` gives the share done at each step. Only the coarsest `bend_levels` of the bends move."""
        puppet = self.puppet
        bends = puppet.bend_levels[:bend_levels]
        fitted = [tensor.requires_grad_() for tensor in (puppet.textures, puppet.moves, *bends)]
        # A large eps keeps texels that are hardly seen from moving as fast as the rest.
        groups = {"params": [puppet.textures], "eps": 0.01}, {"params": [puppet.moves]}, {"params": bends}
        optimiser = torch.optim.Adam(groups, betas=(0.8, 0.95), fused=True)
        rates = TEXTURE_RATE, MOVE_RATE * puppet.atlas.texel, BEND_RATE * puppet.atlas.texel
        priors = Priors(puppet)
        for step, done in enumerate(steps):
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * min((step + 1) / 5, 1, 2 * (1 - done))
            if step % STEPS_PER_COVER == 0:
                batches = self._batches()
            stack, wanted, trust = batches[step % len(batches)]
            warp = puppet.warp()
            mismatches = self._mismatch(paint(stack, locate(stack, warp), puppet.textures), wanted)
            mismatch = (mismatches if trust is None else mismatches * trust).sum()
            (mismatch * len(batches) / len(puppet.examples) + stiffness * priors.on_geometry(warp)).backward()
            priors.add_texture_gradient()
            optimiser.step()
            optimiser.zero_grad()
            priors.keep_in_range()
        for tensor in fitted:
            tensor.requires_grad_(False)

    def errors(self, strokes: Strokes) -> Tensor:
        """[drawing]: the mismatch on the strokes' blocks, less that of leaving them empty."""
        stack, wanted = self._batch(strokes)
        painted = paint(stack, locate(stack, self.puppet.warp()), self.puppet.textures)
        gain = (self._mismatch(painted, wanted) - self._mismatch(torch.zeros_like(wanted), wanted)).sum(1)
        return gain.new_zeros(len(self.puppet.examples)).index_add_(0, stack.cells // len(self.grid), gain)

    def _mismatch(self, painted: Tensor, wanted: Tensor) -> Tensor:
        """[cell, sample]"""
        return (torch.tensordot(self._judged, painted - wanted, 1).square().sum(0) + _NEGLIGIBLE**2).sqrt()

    def _batch(self, strokes: Strokes) -> tuple[Stack, Tensor]:
        stack = self.puppet.stack(strokes, self.grid)
        return stack, self._drawings[:, stack.cells] / 255

    def _to_fit(self, strokes: Strokes) -> Batch:
        """Where the artist's layers are known, each cel is fitted by itself, with what it hides."""
        if not self._cels:
            return *self._batch(strokes), None
        stack = self.puppet.stack(strokes, self.grid, apart=True)
        return stack, *self._cels.at(stack.cells)

    def _batches(self) -> list[Batch]:
        """Each holds a share of the blocks of every drawing, so that every step moves every part."""
        puppet, grid = self.puppet, self.grid
        strokes = puppet.strokes(grid, margin=2)
        budget = max(SAMPLES_PER_STEP, puppet.textures[0].numel())
        count = min(math.ceil(len(strokes.slots) * grid.side**2 / budget), STEPS_PER_COVER)
        drawings = strokes.slots // len(puppet.parts)
        turns = (drawings + torch.randint(count, (len(grid),)).to(puppet.device)[strokes.blocks]) % count
        return [self._to_fit(strokes.where(turns == turn)) for turn in turns.unique()]
