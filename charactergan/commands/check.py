"""`charactergan check`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo

from charactergan.core.files import require_replaceable
from charactergan.errors import CharacterGANError


def check(
    folder: Annotated[Path, Argument(help="The character folder.")],
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="The contact sheet.", show_default="./FOLDER.labels.png"),
    ] = None,
) -> None:
    """List every problem of a character folder, and draw a contact sheet of its labels."""
    from charactergan.character.attachments.folders import check_attachments
    from charactergan.character.contact_sheet import is_contact_sheet, write_contact_sheet
    from charactergan.character.folder import inspect_character
    from charactergan.character.layout import CONTACT_SHEET_SUFFIX
    from charactergan.character.problems import Problems

    sheet = output or Path(folder.resolve().name + CONTACT_SHEET_SUFFIX)
    if sheet.suffix.lower() != ".png":
        raise CharacterGANError(f"{sheet}: the contact sheet's name must end in .png.")
    require_replaceable(sheet, "contact sheet", is_contact_sheet)

    problems, character = Problems(), None
    with problems.noting():
        character = inspect_character(folder, problems)
        if not problems.errors:
            check_attachments(folder, problems)
    for kind, messages in (("Warning", problems.warnings), ("Error", problems.errors)):
        for message in messages:
            echo(f"{kind}: {message}", err=True)
    if character and character.drawings:
        write_contact_sheet(sheet, character)
        skeleton, canvas = character.skeleton, character.canvas
        echo(
            f"Drawings: {len(character.drawings)} of {canvas.width} x {canvas.height}. "
            f"Keypoints: {len(skeleton.keypoints)}. Bones: {len(skeleton.bones)}. Contact sheet: {sheet}"
        )
    echo(f"Errors: {len(problems.errors)}. Warnings: {len(problems.warnings)}.")
    if problems.errors:
        raise Exit(1)
