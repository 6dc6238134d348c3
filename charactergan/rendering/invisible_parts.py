"""Leaving out the parts that a pose has switched to invisible."""

from dataclasses import replace

import numpy as np

from charactergan.core.pose import Pose
from charactergan.model.attachments import Patch
from charactergan.model.model import Model
from charactergan.puppet.puppet import Posed


def split_invisible(model: Model, pose: Pose) -> tuple[Pose, tuple[int, ...]]:
    """The pose without those switches or the patches on their parts, and the parts."""
    removable = {switch.name for switch in model.info.skeleton.switches if switch.kind == "part"}
    attached = {choice: model.attachments[choice.switch, choice.state] for choice in pose.switches}
    parts = {c: int(model.segments.part[a.segment]) for c, a in attached.items() if isinstance(a, Patch)}
    invisible = tuple(part for choice, part in parts.items() if choice.switch in removable)
    return replace(pose, switches=tuple(c for c in attached if parts.get(c) not in invisible)), invisible


def without_parts(model: Model, posed: Posed, parts: tuple[int, ...]) -> Posed:
    if not parts:
        return posed
    mesh = posed.mesh
    kept = ~np.isin(model.segments.part[mesh.segments], parts)
    mesh = replace(
        mesh, triangles=mesh.triangles[kept], texels=mesh.texels[kept], segments=mesh.segments[kept]
    )
    return replace(posed, mesh=mesh)
