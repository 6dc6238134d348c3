"""The paper's pipeline: the parts of two meshes, the source parts' motion, and from that the target's."""

import json
from copy import deepcopy
from dataclasses import asdict, dataclass, fields
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn

from charactergan.core.files import head_of, write_whole
from charactergan.errors import CharacterGANError
from charactergan.motion.transfer.networks import (
    POINTS,
    MeshEncoder,
    NetworkSizes,
    SkinningPredictor,
    TransformationDecoder,
)
from charactergan.motion.transfer.rigid import (
    blended,
    fitted,
    moved,
    nearest_rotation,
    rotation_of,
    table,
    taking,
    turned,
)

SHIPPED = Path(__file__).with_name("weights.safetensors")
FORMAT = "charactergan pose transfer 1"
TRUNK_PARTS = 6  # the first ones: hips, spine and chest


@dataclass(frozen=True, eq=False)
class Parts:
    """A batch of meshes at rest, as the networks understand them. The graph is of the first POINTS."""

    cloud: Tensor  # [batch, point, 6]
    graph: Tensor
    weights: Tensor  # [batch, point, part]
    joints: Tensor  # [batch, bone, 3]
    features: Tensor  # [batch, part, feature]

    def __getitem__(self, index: slice) -> "Parts":
        return Parts(*(getattr(self, field.name)[index] for field in fields(self)))

    def repeated(self, count: int) -> "Parts":
        rows = (getattr(self, field.name) for field in fields(self))
        return Parts(*(row.expand(count, *row.shape[1:]) for row in rows))

    @property
    def points(self) -> Tensor:
        return self.cloud[..., :3]

    @property
    def centres(self) -> Tensor:
        return attention_of(self.weights).mT @ self.points

    @property
    def hip_height(self) -> Tensor:
        return (self.joints[:, :1, 1] - self.points[..., 1].amin(1, keepdim=True)).clamp(min=0.03)


@dataclass(frozen=True, eq=False)
class Moves:
    source: Tensor  # [batch, part, 3, 4]
    target: Tensor
    hips: Tensor  # [batch, 3]: where the target's are


def attention_of(weights: Tensor) -> Tensor:
    return weights / (weights.sum(1, keepdim=True) + 1e-8)


def unit_height(points: Tensor) -> tuple[Tensor, Tensor]:
    """The middle [batch, 1, 3] and height [batch, 1, 1] by which the networks' input is normalised."""
    bottom, top = points[..., 1:2].aminmax(dim=1, keepdim=True)
    x, _, z = points.mean(1, keepdim=True).split(1, -1)
    return torch.cat([x, (bottom + top) / 2, z], -1), (top - bottom).clamp(min=1e-12)


class PoseTransfer(nn.Module):
    def __init__(self, design: NetworkSizes) -> None:
        super().__init__()
        self.design = design
        self.skinning = SkinningPredictor(design)
        self.encoder = MeshEncoder(design)
        self.decoder = TransformationDecoder(design)

    def parts(self, cloud: Tensor, graph: Tensor, weights: Tensor, joints: Tensor) -> Parts:
        return Parts(cloud, graph, weights, joints, self._encoded(cloud, graph, weights))

    def forward(self, source: Parts, posed: Tensor, target: Parts) -> Moves:
        trunk_weights = source.weights[..., :TRUNK_PARTS].sum(-1, keepdim=True)
        fits = fitted(source.points, posed[..., :3], torch.cat([trunk_weights, source.weights], -1))
        heading, transforms = fits[:, :1, :, :3], fits[:, 1:]
        travel = (joints_moved(transforms, source) - source.joints).index_select(
            1, table("THIGHS", posed.device)
        )
        travel = travel.mean(1, keepdim=True)

        # The networks see the pose from the trunk, so that no turn or journey is new to them.
        back = taking(source.joints[:, :1] + travel, source.joints[:, :1], heading.mT).detach()
        seen = posed[:, :POINTS]
        seen = torch.cat([moved(back, seen[..., :3]), turned(heading.mT, seen[..., 3:])], -1)
        origins, centres = source.centres.detach(), target.centres.detach()
        turns, shifts = heading.mT @ transforms[..., :3], moved(back, moved(transforms, origins)) - origins
        still = torch.eye(3, device=posed.device)
        if not self.design.sees_transforms:
            turns, shifts = still.expand_as(turns), torch.zeros_like(shifts)

        change = self._encoded(seen, source.graph, source.weights) - source.features
        quaternions, corrections = self.decoder(
            torch.cat([change, (turns - still).flatten(-2), 4 * shifts], -1),
            torch.cat([target.features, 4 * centres, 8 * (centres - origins)], -1),
        )

        hips = target.joints[:, :1] + (target.hip_height / source.hip_height)[..., None] * travel
        onwards = taking(target.joints[:, :1], hips, heading).detach()
        destinations = moved(onwards, centres + shifts + corrections)
        return Moves(
            transforms, taking(centres, destinations, heading @ rotation_of(quaternions) @ turns), hips[:, 0]
        )

    def _encoded(self, cloud: Tensor, graph: Tensor, weights: Tensor) -> Tensor:
        return self.encoder(cloud[:, :POINTS], graph, attention_of(weights[:, :POINTS]))


def copied(transforms: Tensor, source: Parts, target: Parts) -> Tensor:
    """Each of the target's parts turns about its centre and moves as the source's does."""
    origins, centres = source.centres, target.centres
    return taking(centres, centres + moved(transforms, origins) - origins, transforms[..., :3])


def by_bone(transforms: Tensor, parts: Parts) -> Tensor:
    """[batch, bone, 3, 4]: the mean of each bone's parts."""
    sizes = parts.weights.detach().sum(1)[..., None] + 1e-3
    return blended(attention_of(sizes * table("MEMBERSHIP", transforms.device)).mT, transforms)


def joints_moved(transforms: Tensor, parts: Parts) -> Tensor:
    """[batch, bone, 3]: each joint goes half with its own bone and half with the one before."""
    bones = by_bone(transforms, parts)
    return moved((bones + bones.index_select(1, table("PARENTS", bones.device))) / 2, parts.joints)


def bone_turns(transforms: Tensor, parts: Parts) -> Tensor:
    return nearest_rotation(by_bone(transforms, parts)[..., :3])


def save_model(path: Path, model: PoseTransfer, notes: dict[str, str]) -> None:
    tensors = deepcopy(model).half().state_dict()
    metadata = notes | {"format": FORMAT, "design": json.dumps(asdict(model.design))}
    write_whole(path, safetensors.torch.save(tensors, metadata))


def are_weights(path: Path) -> bool:
    return f'"format":"{FORMAT}"'.encode() in head_of(path, 1 << 20)


def load_model(path: Path = SHIPPED) -> PoseTransfer:
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
        if metadata.get("format") == FORMAT:
            with torch.device("meta"):  # so that a damaged design cannot ask for all the memory
                model = PoseTransfer(NetworkSizes(**json.loads(metadata["design"])))
            model.load_state_dict(safetensors.torch.load_file(path), assign=True)
            return model.float().eval().requires_grad_(False)
    except (safetensors.SafetensorError, KeyError, RuntimeError, TypeError, ValueError):
        pass
    raise CharacterGANError(f"{path}: these are not pose transfer weights that this release reads.")
