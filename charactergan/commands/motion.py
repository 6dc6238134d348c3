"""`charactergan motion`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from charactergan.commands.options import FacingOption, FpsOption, ModelArgument, PosesOutput
from charactergan.commands.outputs import require_table_output
from charactergan.commands.progress import progress_bar, warn
from charactergan.errors import CharacterGANError
from charactergan.motion.capture import Axis, Motion, MotionSettings


def motion(
    model: ModelArgument,
    clip: Annotated[
        Path,
        Argument(
            metavar="CLIP.bvh", help="Motion capture, or a folder with a mesh's OBJ file for each frame."
        ),
    ],
    output: PosesOutput,
    fps: FpsOption = MotionSettings.fps,
    root_motion: Annotated[bool, Option("--root-motion", help="Travel across the picture.")] = False,
    loop: Annotated[bool, Option("--loop", help="Cut one seamless cycle.")] = False,
    joints: Annotated[Path | None, Option(help="Rows of keypoint,joint that correct the match.")] = None,
    save_joints: Annotated[Path | None, Option(help="Write the match here, to be corrected.")] = None,
    facing: FacingOption = None,
    up: Annotated[Axis | None, Option(help="The clip's up axis. Default: worked out.")] = None,
    rest: Annotated[
        Path | None, Option(metavar="A.obj", help="That mesh at rest. Default: its first frame.")
    ] = None,
    mesh_fps: Annotated[float | None, Option(help="That mesh's frames a second. Default: --fps.")] = None,
) -> None:
    """Turn motion capture or an animated mesh into poses for a character."""
    from charactergan.character.poses_file import by_frame, write_poses
    from charactergan.model.info import read_info
    from charactergan.motion.bvh import read_bvh
    from charactergan.motion.four_legs import needs_four_legs
    from charactergan.motion.matching import match_joints, read_table, write_table
    from charactergan.motion.presets.rigging import figure_of
    from charactergan.motion.retarget import retarget

    if save_joints:
        require_table_output(save_joints, ("keypoint", "joint"))
    settings = MotionSettings(fps, root_motion, loop, facing, up)
    info, is_mesh = read_info(model), clip.is_dir() or clip.suffix.lower() == ".obj"
    if not is_mesh and (rest or mesh_fps):
        raise CharacterGANError(f"--rest and --mesh-fps are for a folder of OBJ files, which {clip} is not.")
    capture = _mesh_motion(clip, rest, fps if mesh_fps is None else mesh_fps) if is_mesh else read_bvh(clip)
    table = match_joints(info.skeleton, capture) | (
        read_table(joints, info.skeleton, capture) if joints else {}
    )
    if save_joints:
        write_table(save_joints, table)
    try:
        poses = retarget(capture, table, info.skeleton, info.rest, info.poses.values(), settings)
    except CharacterGANError as error:
        raise CharacterGANError(f"{clip}: {error}") from None
    write_poses(output, info.skeleton, by_frame(poses))
    echo(f"Wrote {len(poses)} poses to {output}.")
    if needs_four_legs(figure_of(info.skeleton, info.rest, info.poses.values()), capture, table):
        echo("The performer's two legs drive all four, in diagonal pairs.")
    elif idle := [keypoint for keypoint, joint in table.items() if not joint]:
        echo(f"These have no joint, and follow their neighbours: {', '.join(idle)}. See --joints.")


def _mesh_motion(clip: Path, rest: Path | None, fps: float) -> Motion:
    from charactergan.motion.transfer.model import load_model
    from charactergan.motion.transfer.obj_clips import frames_in, read_recording
    from charactergan.motion.transfer.rigged import TransferSettings
    from charactergan.motion.transfer.transferring import motion_of

    frames = frames_in(clip, besides=[rest] if rest else [])
    with progress_bar("Reading") as report:
        recording = read_recording(rest or frames[0], frames, report)
    with progress_bar("Finding the joints") as report:
        joints, warnings = motion_of(load_model(), recording, fps, TransferSettings(), report)
    warn(*warnings)
    return joints
