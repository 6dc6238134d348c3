"""Rigid motions of parts. A transform is a [3, 4] matrix: a linear map, then a shift."""

from functools import cache

import torch
from torch import Tensor
from torch.nn import functional as F

from charactergan.motion.transfer import anatomy

SQUARINGS = 12
REFITS = 2
STRAY = 0.01  # of the height: a point that is farther from where its part takes it counts for little


@cache
def table(name: str, device: torch.device) -> Tensor:
    """One of anatomy's, kept on the device."""
    return torch.tensor(getattr(anatomy, name), device=device)


def turned(linear: Tensor, vectors: Tensor) -> Tensor:
    return (linear * vectors[..., None, :]).sum(-1)


def moved(transforms: Tensor, points: Tensor) -> Tensor:
    return turned(transforms[..., :3], points) + transforms[..., 3]


def taking(origins: Tensor, destinations: Tensor, linear: Tensor) -> Tensor:
    """The transforms with these linear maps that take the origins to the destinations."""
    return torch.cat([linear, (destinations - turned(linear, origins))[..., None]], dim=-1)


def blended(weights: Tensor, transforms: Tensor) -> Tensor:
    """Linear blend skinning: from [batch, point, part] and [batch, part, 3, 4], each point's transform."""
    return (weights @ transforms.flatten(-2)).unflatten(-1, (3, 4))


def articulated(joints: Tensor, linear: Tensor, root: Tensor) -> Tensor:
    """Transforms for bones that stay joined at `joints` [batch, bone, 3], with the first joint at `root`."""
    parents = table("PARENTS", joints.device)
    steps = turned(linear.index_select(1, parents), joints - joints.index_select(1, parents))
    return taking(joints, root[:, None] + table("LINEAGE", joints.device) @ steps, linear)


def rotation_of(quaternions: Tensor) -> Tensor:
    """From (w, x, y, z) of any length."""
    return (_outer(F.normalize(quaternions, dim=-1)) @ _rotation_terms(quaternions.device)).unflatten(
        -1, (3, 3)
    )


def nearest_rotation(matrices: Tensor) -> Tensor:
    """Horn's way, which gives no reflection: the quaternion is the leading eigenvector of a 4 x 4 matrix.

    Squaring finds it. An SVD would wait for the GPU, and has no gradient at a rotation.
    """
    terms, identity = _rotation_terms(matrices.device), torch.eye(4, device=matrices.device)
    flat = F.normalize(matrices.flatten(-2) + 1e-10 * identity[:3, :3].flatten(), dim=-1)
    power = (flat @ terms.T).unflatten(-1, (4, 4)) + 3**0.5 * identity
    for _ in range(SQUARINGS // 3):
        power = torch.linalg.matrix_power(power / power.norm(dim=(-2, -1), keepdim=True), 8)
    longest = power.diagonal(dim1=-2, dim2=-1).argmax(-1)
    return rotation_of(power.gather(-1, longest[..., None, None].expand(*power.shape[:-1], 1))[..., 0])


@torch.no_grad()
def fitted(rest: Tensor, posed: Tensor, weights: Tensor) -> Tensor:
    """Weighted Kabsch: per part, the rigid transform that best takes `rest` to `posed` [batch, point, 3].

    Points that were given to the wrong part show by not moving with it, and are left out of the next fit.
    """
    middle = posed.mean(1, keepdim=True)
    before, after = F.pad(rest, (0, 1), value=1), F.pad(posed - middle, (0, 1), value=1)
    products = (after[..., :, None] * before[..., None, :]).flatten(-2)
    trust = weights = weights.square() + 1e-12  # an empty part goes with the whole
    for refit in range(REFITS + 1):
        moments = (trust.mT @ products).unflatten(-1, (4, 4))
        moments = moments / moments[..., 3:, 3:]
        origins, destinations = moments[..., 3, :3], moments[..., :3, 3]
        covariance = moments[..., :3, :3] - destinations[..., :, None] * origins[..., None, :]
        transforms = taking(origins, destinations, nearest_rotation(covariance))
        if refit < REFITS:
            misses = (before @ transforms.flatten(1, 2).mT).unflatten(-1, (-1, 3)) - after[..., None, :3]
            trust = weights / (1 + torch.linalg.vector_norm(misses, dim=-1).square() / STRAY**2)
    return taking(origins, destinations + middle, transforms[..., :3])


def _outer(quaternions: Tensor) -> Tensor:
    return (quaternions[..., :, None] * quaternions[..., None, :]).flatten(-2)


@cache
def _rotation_terms(device: torch.device) -> Tensor:
    """[16, 9]: a rotation matrix is linear in the products of its quaternion's components."""
    eye, terms = torch.eye(3), torch.zeros(4, 4, 3, 3)
    terms[0, 0] = eye
    terms[0, 1:] = terms[1:, 0] = torch.linalg.cross(eye[:, None], eye[None]).mT
    pairs = torch.einsum("ai,bj->abij", eye, eye)
    terms[1:, 1:] = pairs + pairs.mT - torch.einsum("ab,ij->abij", eye, eye)
    return terms.reshape(16, 9).to(device)
