"""The paper's three networks. A cloud is [batch, point, 6]: position at unit height, and normal."""

from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

import torch
from torch import Tensor, nn

from charactergan.core.device import mixed_precision
from charactergan.motion.transfer.anatomy import BONES, PARTS

POINTS = 1024  # of every mesh, whatever its own density, so that unlike meshes share a batch
NEIGHBOURS = 10
THINNING = 4  # each graph layer takes its neighbours from so many times fewer points, and so sees farther


@dataclass(frozen=True)
class NetworkSizes:
    graph: tuple[int, ...]
    skinning: tuple[int, ...]
    local: int
    part: int
    decoder: tuple[int, ...]
    sees_transforms: bool = True  # without the source's transforms, it is one of the paper's ablations


@torch.no_grad()
def graph_of(cloud: Tensor) -> Tensor:
    """[batch, layer, point, neighbour]. Points are in random order, so the first few are a fair sample."""
    points = cloud[..., :3]
    distances = points.square().sum(-1)[:, None] - 2 * points @ points.mT
    layers = (distances[..., : POINTS // THINNING**layer] for layer in range(3))
    return torch.stack([layer.topk(NEIGHBOURS, largest=False, sorted=False).indices for layer in layers], 1)


class PointBatchNorm(nn.BatchNorm1d):
    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.flatten(0, 1)).view_as(input)


def mlp(*widths: int, norm: type[nn.Module] = nn.Identity) -> nn.Sequential:
    return nn.Sequential(*(nn.Sequential(nn.Linear(a, b), nn.ReLU(), norm(b)) for a, b in pairwise(widths)))


class GraphLayer(nn.Module):
    """A layer on [x_i, x_j - x_i] for each edge, the maximum over the neighbours j, and one more block.

    That layer is linear up to its ReLU, so its two halves are applied per point instead of per edge.
    """

    def __init__(self, inputs: int, outputs: int, norm: type[nn.Module]) -> None:
        super().__init__()
        self.own, self.edge = nn.Linear(inputs, outputs), nn.Linear(inputs, outputs, bias=False)
        self.block = nn.Sequential(nn.ReLU(), norm(outputs), mlp(outputs, outputs, norm=norm))

    def forward(self, features: Tensor, neighbours: Tensor) -> Tensor:
        edge = self.edge(features)
        # Gathering the winners again spares the backward pass all the other edges.
        best = edge.gather(1, _winners(edge, neighbours)) if self.training else _greatest(edge, neighbours)
        return self.block(self.own(features) + (best - edge))


def _greatest(values: Tensor, neighbours: Tensor) -> Tensor:
    return reduce(torch.maximum, (at_neighbours(values, each) for each in neighbours.split(1, 2)))[:, :, 0]


def _winners(values: Tensor, neighbours: Tensor) -> Tensor:
    """Each value carries its point's number in its lowest bits, as `argmax` is ten times slower on a CPU."""
    numbers = torch.arange(POINTS, dtype=torch.int32, device=values.device)[:, None]
    marked = values.detach().float().view(torch.int32) & -POINTS | numbers
    return (_greatest(marked.view(torch.float32), neighbours).view(torch.int32) & POINTS - 1).long()


def at_neighbours(values: Tensor, neighbours: Tensor) -> Tensor:
    """From [batch, point, n] to [batch, point, neighbour, n]."""
    starts = torch.arange(len(values), device=values.device)[:, None, None] * values.shape[1]
    return (
        values.flatten(0, 1).index_select(0, (neighbours + starts).flatten()).unflatten(0, neighbours.shape)
    )


class GraphLayers(nn.ModuleList):
    def __init__(self, widths: tuple[int, ...], norm: type[nn.Module]) -> None:
        super().__init__(GraphLayer(a, b, norm) for a, b in pairwise((6, *widths)))

    def forward(self, cloud: Tensor, graph: Tensor) -> Tensor:
        features = [torch.cat([cloud[..., :3] * 4, cloud[..., 3:] / 2], -1)]  # each of a spread near 1
        for layer, neighbours in zip(self, graph.unbind(1), strict=True):
            features.append(layer(features[-1], neighbours))
        return torch.cat(features[1:], -1)


def _precision(network: nn.Module, cloud: Tensor) -> torch.autocast:
    return mixed_precision(cloud.device) if network.training else torch.autocast("cpu", enabled=False)


class SkinningPredictor(nn.Module):
    """Beside the paper's weights, it finds the joints, and whether the mesh is the right way round."""

    def __init__(self, design: NetworkSizes) -> None:
        super().__init__()
        self.layers = GraphLayers(design.graph, PointBatchNorm)
        self.mlp = mlp(sum(design.graph), *design.skinning, norm=PointBatchNorm)
        self.heads = nn.Linear(design.skinning[-1], PARTS + len(BONES) + 3 + 1)

    def forward(self, cloud: Tensor, graph: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Weights [batch, point, part], joints [batch, bone, 3], and log odds [batch] of being upright."""
        with _precision(self, cloud):
            features = self.mlp(self.layers(cloud, graph))
        parts, votes, inwards, upright = self.heads(features.float()).split([PARTS, len(BONES), 3, 1], -1)
        joints = votes.softmax(1).mT @ (cloud[..., :3] + 0.03 * inwards)
        return parts.softmax(-1), joints, upright.mean((1, 2))


class MeshEncoder(nn.Module):
    """It sees rest and posed meshes in separate batches, so it has no batch normalisation."""

    def __init__(self, design: NetworkSizes) -> None:
        super().__init__()
        self.layers = GraphLayers(design.graph, nn.Identity)
        self.local = mlp(sum(design.graph), design.local)
        self.part = mlp(2 * design.local, design.part, norm=nn.LayerNorm)

    def forward(self, cloud: Tensor, graph: Tensor, attention: Tensor) -> Tensor:
        """[batch, part, feature]"""
        with _precision(self, cloud):
            local = self.local(self.layers(cloud, graph))
            pooled, whole = attention.mT @ local, local.amax(1, keepdim=True)
        return self.part(torch.cat([pooled, whole.expand_as(pooled)], -1).float())


class TransformationDecoder(nn.Module):
    def __init__(self, design: NetworkSizes) -> None:
        super().__init__()
        self.mlp = mlp(2 * design.part + 12 + 6, *design.decoder)
        self.head = nn.Linear(design.decoder[-1], 7, bias=False)
        nn.init.zeros_(self.head.weight)

    def forward(self, change: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
        """A quaternion and a translation per part. Where nothing has changed, they are exactly none."""
        inputs = torch.stack([torch.cat([seen, context], -1) for seen in (change, torch.zeros_like(change))])
        posed, still = self.head(self.mlp(inputs))
        turn, shift = (posed - still).split([4, 3], -1)
        return turn + torch.eye(4, device=turn.device)[0], 0.3 * shift
