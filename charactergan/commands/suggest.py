"""`charactergan suggest`"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from charactergan.commands.options import ModelArgument


def suggest(
    model: ModelArgument,
    clips: Annotated[list[Path], Argument(help="Poses files of the animations that you need.")],
) -> None:
    """Name the pose that is most worth drawing next."""
    from charactergan.character.poses_file import read_poses
    from charactergan.model.info import read_info

    skeleton = read_info(model).skeleton
    poses = {f"{name} in {clip}": pose for clip in clips for name, pose in read_poses(clip, skeleton).items()}

    from charactergan.rendering.renderer import Renderer
    from charactergan.rendering.suggestion import pose_to_draw

    best = pose_to_draw(Renderer.load(model), poses)
    print(f"Draw {best.name}. It would bring these poses {best.gain:.0%} nearer to the drawings.")
