"""Pose transfer between meshes. Its network is imported inside the jobs, so that it delays no first frame."""

from charactergan.motion.capture import Motion
from charactergan.motion.transfer.mesh import Mesh, Recording
from charactergan.motion.transfer.rigged import Rigged, TransferSettings
from server_bridge.jobs import Report


def transfer(
    report: Report, recording: Recording, target: Mesh, cage: Mesh, settings: TransferSettings
) -> Rigged:
    from charactergan.motion.transfer import model, transferring

    return transferring.transfer(model.load_model(), recording, target, settings, report, cage)


def mesh_motion(
    report: Report, recording: Recording, fps: float, settings: TransferSettings
) -> tuple[Motion, tuple[str, ...]]:
    from charactergan.motion.transfer import model, transferring

    return transferring.motion_of(model.load_model(), recording, fps, settings, report)
