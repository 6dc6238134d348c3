"""A mesh at rest as the networks understand it, and the way between its own axes and units and theirs."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.spatial import KDTree
from torch import Tensor
from torch.nn import functional as F

from charactergan.core.plane import Floats
from charactergan.motion.transfer.anatomy import BONES, MEMBERSHIP, PARENTS
from charactergan.motion.transfer.model import Parts, PoseTransfer, unit_height
from charactergan.motion.transfer.networks import POINTS, graph_of
from charactergan.motion.transfer.orientation import ORIENTATIONS, Z_UP
from charactergan.motion.transfer.rigged import TransferSettings

CLEARLY = 8.0  # in log odds
FLOOD_NEIGHBOURS = 16
SHALLOW = 0.15  # a lower weight is a gap between two regions


@dataclass(frozen=True, eq=False)
class Space:
    axes: Floats  # [3, 3]: from the mesh's to ours
    middle: Floats
    height: float

    def inwards(self, cloud: Floats) -> Tensor:
        points = (cloud[..., :3] @ self.axes.T - self.middle) / self.height
        return torch.tensor(np.concatenate([points, cloud[..., 3:] @ self.axes.T], -1), dtype=torch.float32)

    def outwards(self, points: Floats) -> Floats:
        return (points * self.height + self.middle) @ self.axes

    def transforms_outwards(self, transforms: Floats) -> Floats:
        linear = self.axes.T @ transforms[..., :3] @ self.axes
        shifts = self.outwards(transforms[..., 3]) - linear @ self.outwards(np.zeros(3))
        return np.concatenate([linear, shifts[..., None]], -1)


@dataclass(frozen=True, eq=False)
class Figure:
    space: Space
    parts: Parts  # a batch of one
    warnings: tuple[str, ...]

    @property
    def bone_weights(self) -> Floats:
        return self.parts.weights[0].numpy() @ MEMBERSHIP

    def tails(self) -> Floats:
        """[bone, 3]: at the first child's joint or, for a last bone, twice as far as its flesh's middle."""
        joints, weights = self.parts.joints[0].numpy(), self.bone_weights
        middles = weights.T @ self.parts.points[0].numpy() / (weights.sum(0)[:, None] + 1e-30)
        tails = 2 * middles - joints
        for bone in range(len(BONES) - 1, 0, -1):
            tails[PARENTS[bone]] = joints[bone]
        return tails


def figure_of(model: PoseTransfer, name: str, cloud: Floats, settings: TransferSettings) -> Figure:
    """The networks take the cloud's points in several helpings, which evens out the luck of the draw."""
    ways = ORIENTATIONS @ (Z_UP if settings.z_up else np.eye(3))
    way = _likeliest(model, cloud, ways) if settings.find_axes else 0
    space = _space(cloud, ways[way])
    seen = space.inwards(cloud).unflatten(0, (-1, POINTS))
    graph = graph_of(seen)
    weights, joints, upright = model.skinning(seen, graph)
    seen, weights, joints = seen.flatten(0, 1), weights.flatten(0, 1), joints.mean(0)
    weights = _without_islands(seen[:, :3], weights, joints)
    warnings = []
    if way:
        up, front = (f"{'-+'[int(axis.sum() > 0)]}{'XYZ'[np.abs(axis).argmax()]}" for axis in space.axes[1:])
        warnings.append(f"{name} was taken to have {up} as up and {front} as its front.")
    if upright.mean() < 0:
        warnings.append(f"{name} does not look like a character on two legs in a T-pose or an A-pose.")
    return Figure(space, model.parts(seen[None], graph[:1], weights[None], joints[None]), tuple(warnings))


def _without_islands(points: Tensor, weights: Tensor, joints: Tensor) -> Tensor:
    """A bone keeps only the weight that a flood from its joint reaches, so no hip is taken for a head."""
    membership = torch.tensor(MEMBERSHIP)
    claimed = weights @ membership
    springs = (claimed / (torch.cdist(points, joints) + 0.05)).topk(len(points) // 400, dim=0).indices
    reached = torch.zeros_like(claimed).scatter(0, springs, claimed.gather(0, springs))
    neighbours = torch.tensor(KDTree(points).query(points, FLOOD_NEIGHBOURS)[1])
    while True:
        wider = torch.minimum(claimed, F.embedding_bag(neighbours, reached, mode="max"))
        # Within a region the flood may climb: only a gap stops it.
        wider = torch.where(wider > SHALLOW, claimed, wider)
        if not (wider > reached).any():
            return F.normalize(weights * ((reached / claimed.clamp(min=1e-20) + 1e-3) @ membership.T), 1, -1)
        reached = wider


def _likeliest(model: PoseTransfer, cloud: Floats, ways: Floats) -> int:
    """The first way is the usual one, and another must be clearly better."""

    def odds(axes: Floats) -> float:
        seen = _space(cloud, axes).inwards(cloud[None, :POINTS])
        return model.skinning(seen, graph_of(seen))[2].item()

    usual = odds(ways[0])
    return 0 if usual > 0 else int(np.argmax([max(usual + CLEARLY, 0), *map(odds, ways[1:])]))


def _space(cloud: Floats, axes: Floats) -> Space:
    middle, height = unit_height(torch.tensor(cloud[None, :, :3] @ axes.T))
    least = 0.01 * np.ptp(cloud[:, :3], axis=0).max()  # for a mesh that lies flat
    return Space(axes, middle.numpy().ravel(), max(height.item(), float(least)))
