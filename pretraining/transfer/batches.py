"""Training batches, made on the device: any two characters, reshaped at random, in any character's pose."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from charactergan.motion.transfer.anatomy import ARM, BONES, LEG, MIRRORED, among
from charactergan.motion.transfer.mesh import sample_surface
from charactergan.motion.transfer.model import unit_height
from charactergan.motion.transfer.networks import POINTS
from charactergan.motion.transfer.orientation import ORIENTATIONS
from charactergan.motion.transfer.rigid import articulated, blended, moved, rotation_of, turned
from pretraining.transfer.examples import Example

GROWTHS = 3
# Bones, the axes along which they are scaled together, and the least and greatest factor.
# The first three are the paper's, with arms that may also grow.
SCALINGS = (
    (("head",), "xyz", 0.5, 3.0),
    (ARM, "x", 0.7, 1.2),
    (LEG[:2], "y", 0.5, 1.5),
    (("head",), "y", 0.7, 1.5),
    (("head",), "xz", 0.7, 1.4),
    (("hips", "spine", "chest", "neck", "shoulder"), "xz", 0.7, 1.7),
    (("hips", "spine"), "xz", 0.8, 1.4),
    (("hips", "spine", "chest"), "y", 0.7, 1.4),
    (("neck",), "y", 0.3, 2.0),
    (ARM, "yz", 0.6, 1.8),
    (ARM[:1], "x", 0.75, 1.3),
    (ARM[2:], "xyz", 0.5, 1.5),
    (LEG, "xz", 0.6, 1.6),
    (LEG[2:], "xyz", 0.7, 1.5),
    (BONES, "z", 0.7, 1.4),
)


@dataclass(frozen=True, eq=False)
class Bodies:
    cloud: Tensor  # [batch, point, 6]
    weights: Tensor  # [batch, point, bone]: the true ones
    joints: Tensor  # [batch, bone, 3]

    def __getitem__(self, index: slice) -> "Bodies":
        return Bodies(self.cloud[index], self.weights[index], self.joints[index])

    def deformed(self, transforms: Tensor) -> Tensor:
        each = blended(self.weights, transforms)
        x, y, z = each[..., :3].unbind(-1)
        cofactors = torch.stack([y.cross(z, -1), z.cross(x, -1), x.cross(y, -1)], -1)
        normals = F.normalize(turned(cofactors, self.cloud[..., 3:]), dim=-1)
        return torch.cat([moved(each, self.cloud[..., :3]), normals], -1)

    def bones(self, turns: Tensor, travel: Tensor) -> Tensor:
        hips = self.joints[:, 0]
        hip_height = hips[:, 1:2] - self.cloud[..., 1].amin(1, keepdim=True)
        return articulated(self.joints, turns, hips + hip_height * travel)


@dataclass(frozen=True, eq=False)
class Batch:
    bodies: Bodies  # the sources, then the targets, then the sources' points on bodies of other proportions
    source_posed: Tensor
    target_posed: Tensor
    tumbled: Tensor  # a few clouds that are not the right way round


class Batches:
    """No step of it waits for the device, or copies to it."""

    def __init__(self, listed: Sequence[Example], pool: int, augment: bool, device: torch.device) -> None:
        """`pool` points are kept of each character. One that is listed twice is drawn twice as often."""
        self.augment, self.device = augment, device
        examples = list(dict.fromkeys(listed))
        numbers = torch.tensor([examples.index(example) for example in listed], device=device)
        self.numbers = torch.cat([numbers, numbers + len(examples)])
        samples = [(example, sample_surface(example.mesh, pool)) for example in examples]
        clouds = np.array([points.cloud(example.mesh.vertices) for example, points in samples], np.float32)
        weights = np.array([points.of(example.weights).astype(np.float32) for example, points in samples])
        joints = np.array([example.joints for example in examples])
        turns = np.concatenate([clip for example in examples for clip in example.turns.values()])
        travel = np.concatenate([clip for example in examples for clip in example.travel.values()])
        flip, swap = np.array([-1, 1, 1]), list(MIRRORED)
        self.clouds = self._kept([*clouds, *clouds * np.tile(flip, 2)])
        self.weights = self._kept([*weights, *weights[..., swap]])
        self.joints = self._kept([*joints, *joints[:, swap] * flip])
        self.turns = self._kept([*turns, *turns[:, swap] * np.outer(flip, flip)])
        self.travel = self._kept([*travel, *travel * flip])
        self.orientations = self._kept(ORIENTATIONS[1:])
        self.scaled = self._kept(
            [np.outer(among(*bones), [axis in axes for axis in "xyz"]) for bones, axes, *_ in SCALINGS]
        )
        self.least, self.most = self._kept([row[2:] for row in SCALINGS]).log().T
        # A head that is already large grows less, or there would be no body left to learn from.
        heights = clouds[..., 1].max(1)
        heads = (heights - joints[:, BONES.index("head"), 1]) / np.ptp(clouds[..., 1], axis=1)
        self.head_room = self._kept(np.tile((np.log(0.7 / heads.clip(0.01)) / np.log(3)).clip(0, 1), 2))
        sides = np.array([{"L": 1, "R": -1}.get(bone[-1], 0) for bone in BONES])
        self.arms, self.forearms = self._kept([sides * among(*ARM), sides * among(*ARM[1:])])
        self.legs, self.feet = self._kept([sides * among(*LEG[:2]), among("foot")])

    def draw(self, size: int) -> Batch:
        bodies, pose = self.bodies(2 * size, twins=size), self.poses(size)
        source, target = (each.deformed(each.bones(*pose)) for each in (bodies[:size], bodies[size:-size]))
        return Batch(bodies, source, target, self.tumbled(bodies.cloud[: size // 2 + 1]))

    def bodies(self, size: int, twins: int = 0) -> Bodies:
        """`twins` more have the points of the first ones, in other proportions."""
        who = self.numbers[torch.randint(len(self.numbers), (size,), device=self.device)]
        both = torch.cat([who, who[:twins]])
        scales = self._scales(both)
        # A part that has grown gets more of the points.
        areas = self.weights[who] @ (scales[:size] * scales[:size].roll(1, -1)).mean(-1, True)
        chosen = (areas[..., 0] / torch.empty_like(areas[..., 0]).exponential_()).topk(POINTS).indices
        cloud, weights = self.clouds[who[:, None], chosen], self.weights[who[:, None], chosen]
        for slot in range(GROWTHS * self.augment):
            self._grow(cloud, weights, slot)
        cloud, weights = (torch.cat([rows, rows[:twins]]) for rows in (cloud, weights))
        bodies = Bodies(cloud, weights, self.joints[both])
        return self._normalised(self._reshaped(bodies, scales) if self.augment else bodies)

    def poses(self, size: int) -> tuple[Tensor, Tensor]:
        """The bones' turns, and the hips' travel."""
        frame = torch.randint(len(self.turns), (size,), device=self.device)
        wobble = self._normal(size, len(BONES), 3) * self._uniform(0, 0.45, size, 1, 1).square()
        return rotation_of(F.pad(wobble, (1, 0), value=1)) @ self.turns[frame], self.travel[frame]

    def tumbled(self, clouds: Tensor) -> Tensor:
        ways = torch.randint(len(self.orientations), (len(clouds),), device=self.device)
        ways = ways * (self._uniform(0, 1, len(ways)) < 0.6)  # the first, facing away, is the hardest to tell
        points, normals = turned(self.orientations[ways][:, None, None], clouds.unflatten(-1, (2, 3))).unbind(
            2
        )
        middle, height = unit_height(points)
        return torch.cat([(points - middle) / height, normals], -1)

    def _scales(self, who: Tensor) -> Tensor:
        """[batch, bone, axis]. Each scaling is left out half of the time."""
        logs = self.least + (self.most - self.least) * self._uniform(0, 1, len(who), len(SCALINGS))
        logs[:, 0] *= torch.where(logs[:, 0] > 0, self.head_room[who], 1)
        logs = logs * (self._uniform(0, 1, *logs.shape) < 0.5 * self.augment)
        return (logs @ self.scaled.flatten(1)).unflatten(1, (-1, 3)).exp()

    def _grow(self, cloud: Tensor, weights: Tensor, slot: int) -> None:
        """Turn some points into an ellipsoid that goes with its root: an ear, a brim, a tail."""
        size, own = len(cloud), slice(slot, None, 24)
        root, outwards = cloud[:, -1 - slot, None].split(3, -1)
        height = unit_height(cloud[..., :3])[1]
        length, girth = self._uniform(0, 0.16, size, 1, 1), self._uniform(0.1, 0.35, size, 1, 3).square()
        ball = F.normalize(self._normal(*cloud[:, own, :3].shape), dim=-1)
        points = root + height * (ball * girth + outwards * length * (0.9 + ball @ outwards.mT))
        on_limb = weights[:, -1 - slot, None] @ (self.arms.abs() + self.legs.abs() + self.feet)[:, None]
        grown = self._uniform(0, 1, size, 1, 1) < 0.5 - 0.42 * on_limb
        cloud[:, own] = torch.where(grown, torch.cat([points, ball], -1), cloud[:, own])
        weights[:, own] = torch.where(grown, weights[:, -1 - slot, None], weights[:, own])

    def _reshaped(self, bodies: Bodies, scales: Tensor) -> Bodies:
        """Scaled, with arms lowered or bent and legs spread, rippled, and some of it inside out."""
        size = len(scales)
        lowered = self._uniform(-1.2, 0.2, size, 1) * (self._uniform(0, 1, size, 1) < 0.4)
        spread = self.arms * lowered + self.legs * self._uniform(-0.05, 0.2, size, 1)
        bent = self.forearms * self._uniform(-0.3, 0.7, size, 1).clamp(max=0)
        stance = torch.stack([(spread / 2).cos(), 0 * spread, bent, (spread / 2).sin()], -1)
        stance = stance + self._normal(*stance.shape) * self._uniform(0, 0.05, size, 1, 1)
        linear = rotation_of(stance) * scales[:, :, None]
        transforms = articulated(bodies.joints, linear, bodies.joints[:, 0])
        points, normals = bodies.deformed(transforms).split(3, -1)
        joints, height = moved(transforms, bodies.joints), unit_height(points)[1]

        waves, phases = 10 * self._normal(size, 3, 6) / height, self._uniform(0, 7, size, 1, 6)
        swings = self._normal(size, 6, 3) * self._uniform(0, 0.008, size, 1, 1) * height
        points, joints = (at + (at @ waves + phases).sin() @ swings for at in (points, joints))
        points = points + normals * self._uniform(-0.004, 0.012, size, 1, 1) * height
        normals = F.normalize(
            normals + self._normal(*normals.shape) * self._uniform(0, 0.25, size, 1, 1), dim=-1
        )
        inside_out = self._uniform(0, 1, size, len(BONES), 1) < self._uniform(-7, 1.5, size, 1, 1)
        normals = torch.where(bodies.weights @ inside_out.float() > 0.5, -normals, normals)
        return Bodies(torch.cat([points, normals], -1), bodies.weights, joints)

    def _normalised(self, bodies: Bodies) -> Bodies:
        points, normals = bodies.cloud.split(3, -1)
        middle, height = unit_height(points)
        middle = middle + 0.01 * height * self._normal(*middle.shape)
        cloud = torch.cat([(points - middle) / height, normals], -1)
        return Bodies(cloud, bodies.weights, (bodies.joints - middle) / height)

    def _kept(self, values: Sequence | np.ndarray) -> Tensor:
        return torch.tensor(np.array(values, np.float32), device=self.device)

    def _uniform(self, least: float, most: float, *shape: int) -> Tensor:
        return torch.empty(shape, device=self.device).uniform_(least, most)

    def _normal(self, *shape: int) -> Tensor:
        return torch.randn(shape, device=self.device)
