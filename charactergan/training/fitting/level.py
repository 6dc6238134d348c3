"""Gradient descent on the puppet at one resolution."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from charactergan.model.painting import Blocks, Stack, locate, paint
from charactergan.model.warp import BEND_GRID, Warp
from charactergan.training.fitting.puppet import Puppet


def E(name, default):
    return float(os.environ.get(name, default))


SAMPLES_PER_STEP = E("SPS", 120_000)
STEPS_PER_COVER = 40


@dataclass(frozen=True)
class Level:
    texel: float
    bend_levels: int  # how many of the puppet's are fitted, coarsest first
    stiffness: float = 1.0


def mismatch(painted: Tensor, wanted: Tensor) -> Tensor:
    """[cell, sample]. Colour is judged on white, where a cut-out's guessed alpha does no harm."""
    error = torch.tensordot(_ON_WHITE.to(painted.device), painted - wanted, 1)
    return (error.square().sum(0) + E("EPS", 0.05) ** 2).sqrt()


_ON_WHITE = torch.tensor([[1.0, 0, 0, -1], [0, 1, 0, -1], [0, 0, 1, -1], [0, 0, 0, E("AW", 0.6)]])


def targets_of(puppet: Puppet, grid: Blocks) -> Tensor:
    """[4, drawing * block, sample] as bytes."""
    pictures = (puppet.examples.sampled(d, grid) for d in range(len(puppet.examples)))
    return grid.split(torch.stack([(picture * 255).round().byte() for picture in pictures])).to(puppet.device)


def fit_level(puppet: Puppet, level: Level, grid: Blocks, targets: Tensor, steps: Iterable[float]) -> None:
    """`steps` gives, for each step, the share of the level that is done."""
    bends = puppet.bend_levels[: level.bend_levels]
    geometry = [puppet.moves, *bends]
    for tensor in (puppet.textures, *geometry):
        tensor.requires_grad_()
    optimiser = torch.optim.Adam(
        [
            {"params": [puppet.textures], "lr": E("TLR", 0.04), "eps": E("TEPS", 0.01)},
            {"params": [puppet.moves], "lr": E("MLR", 0.15) * level.texel},
            {"params": bends, "lr": E("BLR", 0.08) * level.texel},
        ],
        betas=(0.8, 0.95),
        fused=True,
    )
    rates = [group["lr"] for group in optimiser.param_groups]
    priors = _Priors(puppet, level)
    for step, done in enumerate(steps):
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * min((step + 1) / 5, 1, 2 * (1 - done))
        if step % STEPS_PER_COVER == 0:
            batches = _batches(puppet, grid, targets)
        stack, wanted = batches[step % len(batches)]
        warp = puppet.warp()
        painted = paint(stack, locate(stack, warp), puppet.textures)
        # Scaled so that a texel that every drawing shows gets a gradient of about one.
        loss = mismatch(painted, wanted).sum() * len(batches) / len(puppet.examples)
        (loss + priors.on_geometry(warp)).backward()
        priors.add_texture_gradient(done)
        optimiser.step()
        optimiser.zero_grad()
        priors.project()
    for tensor in (puppet.textures, *geometry):
        tensor.requires_grad_(False)


def _batches(puppet: Puppet, grid: Blocks, targets: Tensor) -> list[tuple[Stack, Tensor]]:
    """Each batch holds a share of the blocks of every drawing, so that every step moves every part."""
    strokes = puppet.strokes(grid, margin=2)
    budget = max(SAMPLES_PER_STEP, puppet.textures[0].numel())
    count = min(math.ceil(len(strokes.slots) * grid.side**2 / budget), STEPS_PER_COVER)
    drawings = strokes.slots // len(puppet.parts)
    turns = (drawings + torch.randint(count, (len(grid),)).to(puppet.device)[strokes.blocks]) % count
    stacks = [puppet.stack(strokes.where(turns == turn), grid) for turn in range(count)]
    return [(stack, targets[:, stack.cells] / 255) for stack in stacks if len(stack.cells)]


class _Priors:
    """What decides between puppets that give the drawings equally well."""

    def __init__(self, puppet: Puppet, level: Level) -> None:
        self.puppet, self.level = puppet, level
        atlas = puppet.atlas
        self.interior = atlas.interior().to(puppet.device)
        cost = torch.zeros(atlas.shape)
        for tile, window in enumerate(atlas.windows):
            part = puppet.looks.tile_part[tile]
            centres = atlas.centres(tile)
            outside = torch.from_numpy(puppet.cores.distance(part, centres)) / puppet.parts.size
            core = torch.from_numpy(puppet.cores.depth(part, centres)) < E("CORE", 0.7)
            cost[window] = torch.where(
                core, -E("BONUS", 0.05), E("AREA", 0.02) + E("FAR", 0.1) * outside.clamp(0, 0.3)
            )
        self.cost = cost.to(puppet.device)
        spacing = (puppet.reach[:, 2:] - puppet.reach[:, :2]).mean(1) / (BEND_GRID - 1)
        self.curving = (puppet.parts.size * E("CURVE", 0.15) / spacing[:, None]) ** 2
        line = torch.eye(BEND_GRID, device=puppet.device)
        slope, curve = line.diff(dim=0), line.diff(n=2, dim=0)
        squared = [
            torch.kron(a.T @ a, b.T @ b)
            for a, b in ((slope, line), (line, slope), (curve, line), (line, curve), (slope, slope))
        ]
        self.membrane = squared[0] + squared[1]
        self.plate = squared[2] + squared[3] + 2 * squared[4]

    def on_geometry(self, warp: Warp) -> Tensor:
        bends = warp.bends.flatten(3)
        energy = (((bends @ self.membrane) + (bends @ self.plate) * self.curving[..., None]) * bends).sum()
        moves = self.puppet.moves
        weight = self.level.stiffness / self.level.texel**2 / len(moves)
        return weight * (
            E("STIFF", 0.1) * energy
            + E("MOVE", 0.05) * moves[..., 1:].square().sum()
            + E("TURN", 0.01) * moves[..., 0].square().sum()
            + len(moves) * moves.mean(0).square().sum()
        )

    @torch.no_grad()
    def add_texture_gradient(self, progress: float) -> None:
        textures, gradient = self.puppet.textures, self.puppet.textures.grad
        assert gradient is not None
        # Little area, and that either opaque or clear.
        gradient[3] += self.cost + E("BIN", 0.04) * (1 - 2 * textures[3])
        weights = textures.new_tensor([E("TVC", 0.01)] * 3 + [E("TVA", 0.03)])[:, None, None]
        down, across = (textures.diff(dim=dim).mul_(10).clamp_(-1, 1).mul_(weights) for dim in (1, 2))
        gradient[:, 1:] += down
        gradient[:, :-1] -= down
        gradient[:, :, 1:] += across
        gradient[:, :, :-1] -= across

        # A state differs from the default only where the drawings insist.
        windows = self.puppet.atlas.windows
        for tile, part in list(enumerate(self.puppet.looks.tile_part))[len(self.puppet.parts) :]:
            pull = (textures[:, *windows[tile]] - textures[:, *windows[part]]).mul_(10).clamp_(-1, 1) * 0.03
            gradient[:, *windows[tile]] += pull
            gradient[:, *windows[part]] -= pull

    @torch.no_grad()
    def project(self) -> None:
        self.puppet.textures.clamp_(0, 1)[3] *= self.interior
