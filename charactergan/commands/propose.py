"""`charactergan propose`"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from charactergan.commands.options import PosesOutput


def propose(
    folder: Annotated[Path, Argument(help="The character folder, with at least one drawing labelled.")],
    drawing: Annotated[str, Argument(help="The name of another drawing in it.")],
    output: PosesOutput,
) -> None:
    """Propose a drawing's keypoints from the drawings that are labelled already."""
    from charactergan.character.labels import read_labels
    from charactergan.character.poses_file import write_poses
    from charactergan.character.proposals import propose_pose

    write_poses(output, read_labels(folder).skeleton, {drawing: propose_pose(folder, drawing)})
