"""`charactergan versions`"""

from typing import Annotated

from typer import Option

from charactergan.commands.options import ModelArgument


def versions(
    model: ModelArgument,
    use: Annotated[int | None, Option(help="Make this version the model. The present one is kept.")] = None,
) -> None:
    """List the models that training replaced, or go back to one."""
    from charactergan.model.info import read_info
    from charactergan.model.versions import trained_at, use_version, versions_of

    if not versions_of(model):
        read_info(model)  # says why
    if use is not None:
        use_version(model, use)
    for number, path in versions_of(model).items():
        print(f"{'*' if path == model else ' '} {number:>3}  {trained_at(path)}  {path}")
