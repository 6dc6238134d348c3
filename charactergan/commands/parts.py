"""`charactergan parts`, `repaint` and `skin`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from charactergan.commands.options import ModelArgument


def parts(
    model: ModelArgument,
    output: Annotated[Path, Option("--output", "-o", help="An .ora or a .psd file.")],
) -> None:
    """Write the learned parts as layers, each whole and in place."""
    from charactergan.parts.parts_file import write_parts

    print(f"Wrote {', '.join(write_parts(model, output))} to {output}")


def repaint(
    model: Annotated[Path, Argument(help="A trained model, which is changed in place.")],
    folder: Annotated[Path, Argument(help="Its character folder, which keeps the paint for training.")],
    file: Annotated[Path, Argument(help="What `parts` wrote, painted on.")],
) -> None:
    """Put what was painted on the parts into every frame, with no training."""
    from charactergan.parts import repainting

    names = repainting.repaint(model, folder, file)
    print(f"Repainted {', '.join(names)} in {model}" if names else f"Nothing has been painted in {file}.")


def skin(
    model: ModelArgument,
    file: Annotated[Path, Argument(help="A repainted copy of the parts file, or of a drawing.")],
    output: Annotated[Path, Option("--output", "-o", help="The model that wears it.")],
) -> None:
    """Make a model in other paint, for the same poses, with no training."""
    from charactergan.parts.skins import write_skin

    names = write_skin(model, file, output)
    print(f"Wrote {output}, with new paint on {', '.join(names) or 'no part'}.")
