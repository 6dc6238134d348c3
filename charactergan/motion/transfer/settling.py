"""Making joined bones agree with the source's surface.

Each part's turn is found on its own, and along a chain of bones their small errors add up. A few Gauss-Newton
steps on the source's own skinning put the head, hands and feet back where the source has them.
"""

import torch
from torch import Tensor
from torch.nn import functional as F

from charactergan.motion.transfer.model import Parts
from charactergan.motion.transfer.networks import POINTS
from charactergan.motion.transfer.rigid import articulated, moved, rotation_of, table

STEPS = 3
STIFFNESS = 1e-4  # holds each bone to the turn that it came with, which decides for those that have no flesh
STRAY = 0.05  # of the height: a point that misses by more, such as a swinging tail's, counts for little


def settled(source: Parts, posed: Tensor, turns: Tensor, hips: Tensor) -> tuple[Tensor, Tensor]:
    """Better `turns` [batch, bone, 3, 3] and `hips` [batch, 3] for the source in the pose `posed`."""
    device, (count, bones, *_) = posed.device, turns.shape
    rest, goal = F.pad(source.points[:, :POINTS], (0, 1), value=1), posed[:, :POINTS, :3]
    weights = (source.weights[:, :POINTS] @ table("MEMBERSHIP", device))[..., None]
    beyond, parents = table("LINEAGE", device).T @ weights, table("PARENTS", device)
    stiffness = F.pad(torch.full((3 * bones,), STIFFNESS * POINTS), (0, 3))
    total, axes = torch.zeros(count, len(stiffness)), torch.eye(3)
    for _ in range(STEPS):
        transforms = articulated(source.joints, turns, hips)
        joints = moved(transforms, source.joints)[:, None]
        each = torch.einsum("fbij,fpj->fpbi", transforms, rest)
        misses = goal - (weights * each).sum(2)
        # A bone that turns swings its own flesh, and carries along all that hangs from its children's joints.
        levers = (weights * (each - joints)).index_add(2, parents, beyond * (joints - joints[:, :, parents]))
        slopes = torch.einsum("fpbi,iaj->fbapj", levers, torch.linalg.cross(axes[None], axes[:, None]))
        slopes = torch.cat([slopes.flatten(1, 2), axes[:, None].expand(count, 3, POINTS, 3)], 1).flatten(2)
        trust = 1 / (1 + misses.square().sum(-1) / STRAY**2)
        trusted = slopes * trust.repeat_interleave(3, 1)[:, None]
        pull = (trusted @ misses.flatten(1)[..., None])[..., 0] - stiffness * total
        step = torch.linalg.solve(trusted @ slopes.mT + stiffness.diag(), pull)
        total += step
        turns = rotation_of(F.pad(step[:, :-3].unflatten(1, (bones, 3)) / 2, (1, 0), value=1)) @ turns
        hips = hips + step[:, -3:]
    return turns, hips
