"""`charactergan rig`"""

from pathlib import Path
from typing import Annotated

from typer import Option, echo

from charactergan.commands.options import FixOption, FpsOption, ModelArgument
from charactergan.commands.progress import progress_bar, warn


def rig(
    model: ModelArgument,
    poses: Annotated[
        list[Path], Option(metavar="POSES.csv", help="A clip, named after the file; may be repeated.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="A .glb for glTF, or a .tscn for Godot.")],
    fps: FpsOption = 24,
    fix: FixOption = True,
) -> None:
    """Export parts, skeleton and clips as a live rig for a game engine."""
    from charactergan.character.poses_file import read_timed_poses
    from charactergan.model.model_file import load_model
    from charactergan.motion.between import played
    from charactergan.rendering.frame import RenderSettings
    from charactergan.rigs.clip import RigClip
    from charactergan.rigs.export import export_rig

    loaded, clips = load_model(model), []
    for path in poses:
        keys, timing = read_timed_poses(path, loaded.info.skeleton)
        frames, timing = played(loaded.info.skeleton, list(keys.values()), timing)
        clips.append(RigClip(path.stem, frames, fps, timing.loop, timing.events))
    with progress_bar("Exporting") as report:
        summary, losses = export_rig(loaded, clips, output, RenderSettings(fix=fix), report)
    warn(*losses)
    echo(summary)
