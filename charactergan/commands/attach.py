"""`charactergan attach`"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from charactergan.errors import CharacterGANError


def attach(
    model: Annotated[Path, Argument(help="A trained model, which is changed in place.")],
    folder: Annotated[Path, Argument(help="Its character folder, with an attachments.csv.")],
) -> None:
    """Put a folder's patches, props and drawn frames into its model, with no training."""
    from charactergan.character.attachments.table import COLUMNS
    from charactergan.character.layout import ATTACHMENTS_FILE, drawings_folder, file_called
    from charactergan.model.info import read_info

    read_info(model)
    if not (table := file_called(drawings_folder(folder), ATTACHMENTS_FILE)).exists():
        raise CharacterGANError(f"{table}: there is no such file. Its columns are {','.join(COLUMNS)}.")

    from charactergan.attaching import attach as attaching

    for switch in attaching.attach(model, folder):
        print(f"({switch.name}), {switch.kind}: {', '.join(switch.states)}")
    print(f"Wrote {model}")
