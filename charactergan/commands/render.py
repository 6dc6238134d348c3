"""`charactergan render`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from charactergan.commands.options import FixOption, ModelArgument, RefineOption


def render(
    model: ModelArgument,
    poses: Annotated[Path, Option(metavar="POSES.csv", help="In the form of keypoints.csv.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the frames.")],
    fix: FixOption = True,
    refine: RefineOption = False,
    canvas: Annotated[
        Literal["drawings", "fit"], Option(help="`fit` grows it if a pose leaves it; `drawings` clips.")
    ] = "fit",
    layer: Annotated[int | None, Option(help="Draw only this layer, as a pass of its own.")] = None,
) -> None:
    """Draw each pose as an RGBA PNG."""
    from charactergan.character.poses_file import read_timed_poses
    from charactergan.model.info import read_info
    from charactergan.rendering.frame import RenderSettings

    named, timing = read_timed_poses(poses, read_info(model).skeleton)

    from charactergan.commands.drawing import ClipRenderer  # late, since numba is slow to load

    settings = RenderSettings(fix=fix, refine=refine, layer=layer)
    clip = ClipRenderer.load(model, poses, named, settings, fit=canvas == "fit")
    clip.write_folder(output, timing.loop or None, events=timing.events)
    print(clip.summary(output))
