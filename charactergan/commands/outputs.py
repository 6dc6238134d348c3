"""What a command may write over: an earlier output of its own kind, and never one of its own inputs."""

from collections.abc import Callable
from functools import wraps
from itertools import permutations
from pathlib import Path
from typing import Any

from charactergan.core.files import is_same_file, require_replaceable
from charactergan.errors import CharacterGANError

OUTPUTS = ("output", "contact_sheet", "save_joints", "save_shapes")  # the parameters that name one


def sparing_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """The command, refusing an output file that any of its other arguments names too."""

    @wraps(command)
    def checked(**arguments: Any) -> None:
        paths = [
            (name, path)
            for name, value in arguments.items()
            for path in (value if isinstance(value, list) else [value])
            if isinstance(path, Path) and not path.is_dir()
        ]
        for (name, path), (other_name, other) in permutations(paths, 2):
            if name in OUTPUTS and is_same_file(path, other):
                role = "another of this command's outputs" if other_name in OUTPUTS else "its own input"
                raise CharacterGANError(f"Writing {path} would destroy {role}. Choose another name.")
        command(**arguments)

    return checked


def poses_output(path: Path) -> Path:
    from charactergan.character.labels import require_poses_output

    require_poses_output(path)
    return path


def require_table_output(path: Path, headings: tuple[str, str]) -> None:
    from charactergan.character.table import has_headings

    require_replaceable(path, f"table of {','.join(headings)}", lambda file: has_headings(file, headings))
