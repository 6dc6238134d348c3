"""`charactergan import`"""

import re
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, echo

from charactergan.errors import CharacterGANError


def import_(
    sources: Annotated[list[Path], Argument(help="Folders, pictures, sheets, animations, PSD or ORA.")],
    output: Annotated[Path, Option("--output", "-o", help="The character folder to make or add to.")],
    grid: Annotated[str | None, Option(help="The sheets' columns and rows, such as 6x7.")] = None,
    poses: Annotated[
        Literal["auto", "groups", "file"],
        Option(help="In layered files: whether each group is a pose, or the whole file is."),
    ] = "auto",
) -> None:
    """Cut drawings out and put them in a character folder. The originals stay as they are."""
    from charactergan.character.importing import import_drawings

    cells = re.fullmatch(r"\s*(\d{1,4})\s*[x,*\N{MULTIPLICATION SIGN}]\s*(\d{1,4})\s*", (grid or "").lower())
    if grid is not None and not cells:
        raise CharacterGANError(f'--grid is "{grid}", but should be columns and rows, such as 6x7.')
    shape = (int(cells[1]), int(cells[2])) if cells else None
    for name in import_drawings(sources, output, shape, poses, lambda note: echo(note, err=True)):
        echo(name)
