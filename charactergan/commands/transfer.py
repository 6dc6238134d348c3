"""`charactergan transfer`"""

from pathlib import Path
from typing import Annotated

from typer import Option, echo

from charactergan.commands.progress import progress_bar, warn


def transfer(
    rest: Annotated[Path, Option(metavar="A.obj", help="The source mesh, in a T-pose or an A-pose.")],
    posed: Annotated[Path, Option(metavar="B.obj", help="The same mesh posed, or a folder of its frames.")],
    target: Annotated[Path, Option(metavar="C.obj", help="The mesh to pose, in a T-pose or an A-pose.")],
    output: Annotated[Path, Option("--output", "-o", metavar="D.obj", help="For a folder, a folder.")],
    smooth: Annotated[int, Option(help="How many frames are averaged: an odd number, 1 for none.")] = 3,
    find_axes: Annotated[
        bool, Option(help="Work out each mesh's up and front, or else take them to be +Y and +Z.")
    ] = True,
    weights: Annotated[Path | None, Option(help="Your own. Default: the built-in ones.")] = None,
) -> None:
    """Give a 3D mesh the pose or the motion of another. Neither needs a skeleton."""
    from charactergan.motion.transfer.obj import read_obj
    from charactergan.motion.transfer.obj_clips import (
        frames_in,
        outputs_for,
        read_recording,
        remove_stale,
        write_frames,
    )
    from charactergan.motion.transfer.rigged import TransferSettings

    settings, frames = TransferSettings(smooth, find_axes), frames_in(posed, besides=[rest, target])
    outputs, obj = outputs_for(posed, frames, output, [rest, target]), read_obj(target)
    with progress_bar("Reading") as report:
        recording = read_recording(rest, frames, report)

    from charactergan.motion.transfer import transferring
    from charactergan.motion.transfer.model import SHIPPED, load_model

    with progress_bar("Transferring") as report:
        rigged = transferring.transfer(load_model(weights or SHIPPED), recording, obj.mesh, settings, report)
    warn(*rigged.warnings)
    with progress_bar("Writing") as report:
        write_frames(outputs, obj, rigged, report)
    if posed.is_dir():
        remove_stale(outputs, [rest, target])
    echo(f"Wrote {len(outputs)} frames to {output}." if posed.is_dir() else f"Wrote {output}.")
