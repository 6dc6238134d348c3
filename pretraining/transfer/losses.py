"""The paper's losses, and four more that name the parts, find the joints and tell which way is up."""

import torch
from torch import Tensor
from torch.nn import functional as F

from charactergan.motion.transfer.model import Parts, PoseTransfer, attention_of, bone_turns, copied
from charactergan.motion.transfer.networks import at_neighbours, graph_of
from charactergan.motion.transfer.rigid import articulated, blended, fitted, moved, table, turned
from pretraining.transfer.batches import Batch, Batches, Bodies

WEIGHTS = {
    "reconstruction": 1,
    "transforms": 1,
    "cycle": 1,
    "pseudo_label": 0.3,
    "edges": 100,
    "contrast": 0.03,
    "agreement": 1,
    "coverage": 1,
    "naming": 0.3,
    "joints": 3,
    "armature": 3,
    "upright": 0.05,
}
FAR_APART = 4.0  # the divergence that is enough between points of different bones


def transfer_losses(model: PoseTransfer, batches: Batches, size: int) -> dict[str, Tensor]:
    batch = batches.draw(size)
    bodies = batch.bodies
    count, clouds = len(bodies.cloud), torch.cat([bodies.cloud, batch.tumbled])
    graph = graph_of(clouds)
    weights, joints, upright = model.skinning(clouds, graph)
    parts = model.parts(bodies.cloud, graph[:count], weights[:count], joints[:count])
    source, target, twin = (parts[at : at + size] for at in range(0, count, size))
    return {
        **_paired(model, source, target, batch),
        **_cycle(model, target, twin, batch.target_posed),
        **_skinning(bodies, weights, joints, upright),
        "agreement": F.l1_loss(source.weights, twin.weights),
    }


def skinning_losses(model: PoseTransfer, batches: Batches, size: int) -> dict[str, Tensor]:
    """Of the skinning predictor alone. Its bones take a true pose, so no second character is needed."""
    bodies, pose = batches.bodies(size), batches.poses(size)
    clouds = torch.cat([bodies.cloud, batches.tumbled(bodies.cloud[: size // 8 + 1])])
    weights, joints, upright = model.skinning(clouds, graph_of(clouds))
    ours = Bodies(bodies.cloud, weights[:size] @ table("MEMBERSHIP", clouds.device), joints[:size])
    result, truth = (
        moved(blended(each.weights, each.bones(*pose)), each.cloud[..., :3]) for each in (ours, bodies)
    )
    return {**_skinning(bodies, weights, joints, upright), "armature": F.l1_loss(result, truth)}


def _paired(model: PoseTransfer, source: Parts, target: Parts, batch: Batch) -> dict[str, Tensor]:
    moves = model(source, batch.source_posed, target)
    transforms, bones = moves.target, articulated(target.joints, bone_turns(moves.target, target), moves.hips)
    result, truth = _skinned(target, transforms), batch.target_posed[..., :3]
    true_transforms, centres = fitted(target.points, truth, target.weights), target.centres.detach()
    bone_weights = target.weights @ table("MEMBERSHIP", truth.device)
    lengths, true_lengths = (
        (at_neighbours(points, target.graph[:, 0]) - points[:, :, None]).square().sum(-1).add(1e-8).sqrt()
        for points in (result, truth)
    )
    return {
        "reconstruction": F.l1_loss(result, truth),
        # A turn counts by what it does a tenth of the height from the centre.
        "transforms": 0.1 * F.l1_loss(transforms[..., :3], true_transforms[..., :3])
        + F.l1_loss(moved(transforms, centres), moved(true_transforms, centres)),
        "edges": F.mse_loss(lengths, true_lengths),
        "armature": F.l1_loss(moved(blended(bone_weights, bones), target.points), truth),
    }


def _cycle(model: PoseTransfer, source: Parts, stranger: Parts, posed: Tensor) -> dict[str, Tensor]:
    """To a character whose true pose is not used, and back."""
    there = model(source, posed, stranger)
    each = blended(stranger.weights, there.target)
    points, normals = moved(each, stranger.points), turned(each[..., :3], stranger.cloud[..., 3:])
    back = model(stranger, torch.cat([points, F.normalize(normals, dim=-1)], -1), source)
    return {
        "cycle": F.l1_loss(_skinned(source, back.target), posed[..., :3]),
        "pseudo_label": F.l1_loss(
            points, _skinned(stranger, copied(there.source, source, stranger)).detach()
        ),
    }


def _skinning(bodies: Bodies, weights: Tensor, joints: Tensor, upright: Tensor) -> dict[str, Tensor]:
    """The predictions are for the bodies, and then for the tumbled clouds."""
    device, count, points = weights.device, len(bodies.cloud), bodies.cloud[..., :3]
    weights, joints = weights[:count], joints[:count]
    logs = (weights + 1e-8).log()
    # The points are in random order, so each one and the next are a random pair.
    divergence = (weights * (logs - logs.roll(1, 1))).sum(-1)
    alike = (bodies.weights * bodies.weights.roll(1, 1)).sum(-1)
    gaps = (points[:, :256, None] - (attention_of(weights).mT @ points)[:, None]).square().sum(-1)
    named = (weights @ table("MEMBERSHIP", device) + 1e-8).log()
    rigged = (bodies.joints != bodies.joints.index_select(1, table("PARENTS", device))).any(-1, keepdim=True)
    rigged[:, 0].fill_(True)
    return {
        "contrast": ((alike > 0.9) * divergence + (alike < 0.1) * (FAR_APART - divergence).relu()).mean(),
        "coverage": gaps.amin(1).mean() + gaps.amin(2).mean(),
        "naming": -(bodies.weights * named).sum(-1).mean(),
        "joints": (rigged * (joints - bodies.joints).abs()).mean(),
        "upright": F.softplus(-upright[:count]).mean() + F.softplus(upright[count:]).mean(),
    }


def _skinned(parts: Parts, transforms: Tensor) -> Tensor:
    return moved(blended(parts.weights, transforms), parts.points)
