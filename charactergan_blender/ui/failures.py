"""How a step's panel says what is missing, or what went wrong the last time."""

from collections.abc import Iterator
from contextlib import contextmanager

from bpy.types import UILayout

from charactergan.errors import CharacterGANError

from .sidebar import paragraph
from .tasks import USERS_ERRORS

failures: dict[str, str] = {}  # by the operator's bl_idname


class NotYet(CharacterGANError):
    """An earlier step has to be done first."""


@contextmanager
def saying_why_not(layout: UILayout) -> Iterator[None]:
    try:
        yield
    except USERS_ERRORS as error:
        paragraph(layout, str(error), "NONE" if isinstance(error, NotYet) else "ERROR")


@contextmanager
def remembering_failure(name: str) -> Iterator[None]:
    """Blender's own report is gone in seconds, and nobody watches a long task."""
    failures.pop(name, None)
    try:
        yield
    except USERS_ERRORS as error:
        failures[name] = str(error)
        raise


def draw_failure(layout: UILayout, name: str) -> None:
    if name in failures:
        paragraph(layout.box(), failures[name], "ERROR")
