"""From a recorded mesh to another mesh's bones, or to the joints that drive a drawn character."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from charactergan.motion.capture import Motion
from charactergan.motion.transfer.anatomy import ARM, BONES, ENDS, JOINT_PARENTS, JOINTS, among
from charactergan.motion.transfer.figure import Figure, figure_of
from charactergan.motion.transfer.mesh import Mesh, Recording, sample_surface
from charactergan.motion.transfer.model import PoseTransfer, bone_turns, joints_moved
from charactergan.motion.transfer.networks import POINTS
from charactergan.motion.transfer.rigged import Rigged, TransferSettings
from charactergan.motion.transfer.rigid import articulated, moved, nearest_rotation, rotation_of
from charactergan.motion.transfer.settling import settled
from charactergan.motion.transfer.skin import vertex_weights

TARGET_POINTS = 8 * POINTS
FRAMES_AT_ONCE = 4
SAME_STANCE = np.radians(20)  # arms that differ by less at rest are a matter of style, and keep it
# Settling also makes up for the source's misplaced joints, and a target's are only partly misplaced alike.
SETTLING_KEPT = 0.5

Report = Callable[[float], None]


def transfer(
    model: PoseTransfer,
    recording: Recording,
    target: Mesh,
    settings: TransferSettings,
    report: Report = lambda done: None,
    cage: Mesh | None = None,
) -> Rigged:
    """The weights are for `target`, or for the `cage` that it was mirrored or subdivided from."""
    source = figure_of(model, recording.name, recording.rest, settings)
    cloud = sample_surface(target, TARGET_POINTS).cloud(target.vertices)
    figure = figure_of(model, target.name, cloud, settings)
    turns, hips = _performance(model, recording, source, figure, settings, report)
    ours, theirs = figure.parts, source.parts
    hips = ours.joints[:, 0] + (hips - theirs.joints[:, 0]) * ours.hip_height / theirs.hip_height
    bones = articulated(ours.repeated(len(hips)).joints, turns @ _arms_matched(figure, source), hips)
    return Rigged(
        figure.space.outwards(figure.parts.joints[0].numpy()),
        figure.space.outwards(figure.tails()),
        vertex_weights(cage or target, figure),
        figure.space.transforms_outwards(bones.numpy()),
        source.warnings + figure.warnings,
    )


def motion_of(
    model: PoseTransfer, recording: Recording, fps: float, settings: TransferSettings, report: Report
) -> tuple[Motion, tuple[str, ...]]:
    """The source's joints, as if it had an armature, and the warnings."""
    source = figure_of(model, recording.name, recording.rest, settings)
    turns, hips = _performance(model, recording, source, source, settings, report)
    joints, ends = source.parts.repeated(len(hips)).joints, list(ENDS)
    bones = articulated(joints, turns, hips)
    tips = moved(bones[:, ends], torch.tensor(source.tails()[ends]))
    positions = source.space.outwards(torch.cat([moved(bones, joints), tips], 1).numpy())
    return Motion(JOINTS, JOINT_PARENTS, positions, fps), source.warnings


def mean_filtered(values: Tensor, width: int) -> Tensor:
    """Over time. The window narrows towards the ends, so that the first and last poses are kept."""
    reaches = ((frame, min(width // 2, frame, len(values) - 1 - frame)) for frame in range(len(values)))
    return torch.stack([values[frame - reach : frame + reach + 1].mean(0) for frame, reach in reaches])


def _performance(
    model: PoseTransfer,
    recording: Recording,
    source: Figure,
    target: Figure,
    settings: TransferSettings,
    report: Report,
) -> tuple[Tensor, Tensor]:
    """The bones' turns [frame, bone, 3, 3], and where the source's hips are [frame, 3]."""
    batches, kept = [], 1 if target is source else SETTLING_KEPT
    for start in range(0, len(recording.frames), FRAMES_AT_ONCE):
        report(start / len(recording.frames))
        posed = source.space.inwards(recording.frames[start : start + FRAMES_AT_ONCE])
        theirs, ours = source.parts.repeated(len(posed)), target.parts.repeated(len(posed))
        moves = model(theirs, posed, ours)
        turns, hips = bone_turns(moves.target, ours), joints_moved(moves.source, theirs)[:, 0]
        settled_turns, settled_hips = settled(theirs, posed, turns, hips)
        batches.append((turns.lerp(settled_turns, kept), hips.lerp(settled_hips, kept)))
    turns, hips = (mean_filtered(torch.cat(rows), settings.smoothing) for rows in zip(*batches, strict=True))
    return nearest_rotation(turns), hips


def _arms_matched(target: Figure, source: Figure) -> Tensor:
    """[bone, 3, 3]: turns that first bring a target in an A-pose into its source's T-pose, or the reverse."""
    turns = torch.eye(3).repeat(len(BONES), 1, 1)
    for side in "LR":
        arm = torch.tensor(among(*(f"{bone}.{side}" for bone in ARM)))
        ours, theirs = (
            F.normalize(joints[2] - joints[0], dim=0)
            for joints in (target.parts.joints[0, arm], source.parts.joints[0, arm])
        )
        if ours @ theirs < np.cos(SAME_STANCE):
            turns[arm] = rotation_of(torch.cat([1 + (ours @ theirs)[None], ours.cross(theirs, 0)]))
    return turns
