"""`charactergan propose`"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from charactergan.commands.options import PosesOutput


def propose(
    folder: Annotated[Path, Argument(help="The character folder.")],
    drawing: Annotated[str, Argument(help="The name of a drawing in it.")],
    output: PosesOutput,
) -> None:
    """Propose a drawing's keypoints, and a skeleton too if the folder has none."""
    from charactergan.character.layout import LABELS_FILE, drawings_folder
    from charactergan.character.poses_file import write_poses
    from charactergan.character.proposals import propose_pose
    from charactergan.character.skeleton_files import skeleton_tables
    from charactergan.character.table import write_tables

    proposal, labels_file = propose_pose(folder, drawing), drawings_folder(folder) / LABELS_FILE
    write_poses(output, proposal.skeleton, {drawing: proposal.pose})
    if proposal.template and output.resolve() == labels_file.resolve():
        write_tables(skeleton_tables(labels_file.parent, proposal.skeleton))
        print(f"{proposal.template}. Its skeleton is now in {labels_file.parent}.")
    elif proposal.template:
        print(f"{proposal.template}. With -o {labels_file}, the folder gets this skeleton and these labels.")
