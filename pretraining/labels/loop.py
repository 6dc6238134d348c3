"""The detector's loss, its training and its score on held-out figures."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from charactergan.character.proposing.detector import Detector, Votes, likeliest
from charactergan.character.proposing.landmarks import PAIRS
from charactergan.core.device import mixed_precision
from pretraining.labels.examples import Example

BATCH, PATCHES = 24, 112  # each example shows only some of its patches
NAMED_AT_FIRST = 0.1  # the share of the steps in which limbs may not change places
DROPOUT = 0.15


def fit(detector: Detector, examples: Sequence[Example], steps: int, device: torch.device) -> Iterator[float]:
    """Yields each step's loss."""
    inner = [p for p in detector.blocks.parameters() if p.ndim == 2]
    others = [p for p in detector.parameters() if all(p is not each for each in inner)]
    optimisers = [
        torch.optim.Muon(inner, 4e-3, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, 2e-3, (0.9, 0.98), weight_decay=0.1, fused=True),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            each, lambda step: min((step + 1) / 40, 1.4 * (1 - step / steps), 1)
        )
        for each in optimisers
    ]
    random = np.random.default_rng(0)
    for step in range(steps):
        batch = [examples[index] for index in random.integers(len(examples), size=BATCH)]
        shown = [np.resize(random.permutation(len(each.places)), PATCHES) for each in batch]
        features = torch.stack([e.features[own] for e, own in zip(batch, shown, strict=True)]).to(device)
        places = torch.stack([e.places[own] for e, own in zip(batch, shown, strict=True)]).to(device)
        with mixed_precision(device):
            votes = detector(F.dropout1d(features.mT, DROPOUT).mT.float(), places)
        loss = _loss(votes, batch, step > NAMED_AT_FIRST * steps)
        detector.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(detector.parameters(), 1)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        yield loss.item()


def _loss(votes: Votes, batch: Sequence[Example], may_swap: bool) -> Tensor:
    """The negative log likelihood, with each pair of limbs taken whichever way round fits better."""
    truth = torch.stack([each.landmarks for each in batch]).to(votes.places)
    known = ~truth[..., 0].isnan()
    priors = votes.log_weights - 2 * votes.spreads.log()

    def costs(targets: Tensor, which: list[int] | slice) -> Tensor:
        away = votes.places[:, which] - targets.nan_to_num()[:, :, None]
        distances = (away[..., 0] ** 2 + away[..., 1] ** 2 + 1e-6).sqrt()
        return -(priors[:, which] - distances / votes.spreads[:, which]).logsumexp(2) * known[:, which]

    sides = []
    for pair, (right, left) in enumerate(PAIRS):
        both = right + left
        with torch.no_grad():
            swap = costs(truth[:, left + right], both).sum(1) < costs(truth[:, both], both).sum(1)
        if may_swap:
            truth[:, both] = truth[:, left + right].where(swap[:, None, None], truth[:, both])
        side = F.binary_cross_entropy_with_logits(votes.swapped[:, pair], swap.float(), reduction="none")
        sides.append(side * known[:, right[0]])
    templates = torch.tensor([each.template for each in batch], device=truth.device)
    faces_left = truth.new_tensor([each.faces_left for each in batch])
    return (
        costs(truth, slice(None)).mean()
        + 0.1 * torch.stack(sides).sum(0).mean()
        + 0.1 * F.cross_entropy(votes.template, templates)
        + 0.2 * F.binary_cross_entropy_with_logits(votes.faces_left, faces_left)
    )


@torch.no_grad()
def scores(detector: Detector, examples: Sequence[Example]) -> dict[str, float]:
    """The shares that are right, of one pass on the processor."""
    hits, templates, facings = [], [], []
    for each in examples:
        votes = detector(each.features[None].float(), each.places[None])
        misses = (likeliest(votes)[0] - each.landmarks).norm(dim=1)
        hits += (misses[~misses.isnan()] <= 0.1).tolist()
        templates.append(votes.template.argmax().item() == each.template)
        facings.append((votes.faces_left.item() > 0) == each.faces_left)
    shares = {"landmarks within 0.1 sizes": hits, "templates": templates, "facings": facings}
    return {name: round(float(np.mean(right)), 3) for name, right in shares.items()}
