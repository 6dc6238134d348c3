"""The learned head on the backbone's features: every patch votes for the place of every landmark."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from charactergan.character.proposing.backbone import FEATURES
from charactergan.character.proposing.landmarks import LANDMARKS, PAIRS
from charactergan.character.templates import TEMPLATES

WIDTH, HEADS, BLOCKS = 128, 4, 3
FREQUENCIES = (1, 2, 4, 8, 16)  # in radians a size
NEARNESS = (0, 1, 3, 8)  # how much each head prefers patches nearby, a size


class Votes(NamedTuple):
    """Per landmark, a mixture of Laplace distributions with one for each patch."""

    log_weights: Tensor  # [batch, landmark, patch]
    places: Tensor  # [batch, landmark, patch, 2]
    spreads: Tensor  # [batch, landmark, patch]
    # Logits. Finding two limbs is easier than telling which is which, so that is asked apart.
    swapped: Tensor  # [batch, pair]
    template: Tensor  # [batch, template]
    faces_left: Tensor  # [batch]


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attend = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH))
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.think = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * WIDTH), nn.GELU(), nn.Linear(2 * WIDTH, WIDTH)
        )

    def forward(self, tokens: Tensor, bias: Tensor) -> Tensor:
        query, key, value = self.attend(tokens).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        # Written out, because torch's fused attention is several times slower to train on a processor.
        mixed = (query / query.shape[3] ** 0.5 @ key.mT + bias.to(query.dtype)).softmax(3) @ value
        tokens = tokens + self.mix(mixed.transpose(1, 2).flatten(2))
        return tokens + self.think(tokens)


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.looks = nn.Linear(FEATURES, WIDTH)
        self.where = nn.Linear(4 * 2 * len(FREQUENCIES), WIDTH)
        self.blocks = nn.ModuleList(Block() for _ in range(BLOCKS))
        self.norm = nn.LayerNorm(WIDTH)
        self.votes = nn.Linear(WIDTH, 4 * len(LANDMARKS))
        self.verdicts = nn.Linear(WIDTH, 2 * (len(PAIRS) + len(TEMPLATES) + 1))

    def forward(self, features: Tensor, places: Tensor) -> Votes:
        """Of a batch of `Patches`."""
        low, high = places.aminmax(dim=1, keepdim=True)
        in_box = (2 * places - low - high) / (high - low + 0.1)
        phases = (torch.cat([places, in_box], 2)[..., None] * places.new_tensor(FREQUENCIES)).flatten(2)
        tokens = self.looks(features) + self.where(torch.cat([phases.sin(), phases.cos()], 2))
        bias = -torch.cdist(places, places)[:, None] * places.new_tensor(NEARNESS)[:, None, None]
        for block in self.blocks:
            tokens = block(tokens, bias)
        tokens = self.norm(tokens)
        votes = self.votes(tokens).float().mT.unflatten(1, (4, -1))
        weights, verdicts = self.verdicts(tokens).float().chunk(2, 2)
        swapped, template, left = (
            (weights.softmax(1) * verdicts).sum(1).split([len(PAIRS), len(TEMPLATES), 1], 1)
        )
        return Votes(
            (2 * votes[:, 0]).log_softmax(2),
            places[:, None] + 0.1 * votes[:, 1:3].movedim(1, 3),
            0.012 + 0.06 * F.softplus(votes[:, 3]),
            swapped,
            template,
            left[:, 0],
        )


def likeliest(votes: Votes) -> Tensor:
    """[batch, landmark, 2]: the mean of the votes around the one that most others agree with."""
    weights = votes.log_weights.exp()
    near = (-((torch.cdist(votes.places, votes.places) / 0.1) ** 2)).exp() * weights[:, :, None]
    around = near.take_along_dim(near.sum(3, keepdim=True).argmax(2, keepdim=True), 2)
    points = (around @ votes.places)[:, :, 0] / around.sum(3)
    for swapped, (right, left) in zip(votes.swapped.T > 0, PAIRS, strict=True):
        points[:, right + left] = points[:, left + right].where(
            swapped[:, None, None], points[:, right + left]
        )
    return points
