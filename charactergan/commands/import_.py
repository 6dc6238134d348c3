"""`charactergan import`"""

import re
from pathlib import Path
from typing import Annotated

import typer

from charactergan.errors import CharacterGANError


def import_(
    sources: Annotated[list[Path], typer.Argument(help="Folders, pictures, grid sheets or animations.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The character folder to make or add to.")],
    grid: Annotated[str | None, typer.Option(help="The sheets' columns and rows, such as 6x7.")] = None,
) -> None:
    """Cut drawings out and put them in a character folder. The originals stay as they are."""
    from charactergan.character.importing import import_drawings

    cells = re.fullmatch(r"\s*(\d{1,4})\s*[x,*\N{MULTIPLICATION SIGN}]\s*(\d{1,4})\s*", (grid or "").lower())
    if grid is not None and not cells:
        raise CharacterGANError(f'--grid is "{grid}", but should be columns and rows, such as 6x7.')
    for name in import_drawings(sources, output, (int(cells[1]), int(cells[2])) if cells else None):
        typer.echo(name)
