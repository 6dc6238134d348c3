"""Pose transfer between meshes. It is imported inside the jobs, so that it delays no first frame."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from charactergan.errors import CharacterGANError
from charactergan.motion.capture import Motion
from server_bridge.jobs import Report

if TYPE_CHECKING:
    from charactergan.motion.transfer.mesh import Mesh, Recording
    from charactergan.motion.transfer.model import PoseTransfer
    from charactergan.motion.transfer.rigged import Rigged, TransferSettings


def transfer(
    report: Report, recording: "Recording", target: "Mesh", cage: "Mesh", settings: "TransferSettings"
) -> "Rigged":
    model = _model()
    from charactergan.motion.transfer import transferring

    return transferring.transfer(model, recording, target, settings, report, cage)


def mesh_motion(
    report: Report, recording: "Recording", fps: float, settings: "TransferSettings"
) -> tuple[Motion, tuple[str, ...]]:
    model = _model()
    from charactergan.motion.transfer import transferring

    return transferring.motion_of(model, recording, fps, settings, report)


def _model() -> "PoseTransfer":
    if not find_spec("scipy"):  # the worker's Python outlives an upgrade of the add-on
        raise CharacterGANError("Animated meshes need scipy, which the worker lacks. Press Set Up again")
    from charactergan.motion.transfer.model import load_model

    return load_model()
