"""Adding Blender's handlers, and keeping them from mistaking our own edits for the animator's."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import bpy

Handlers = Mapping[str, Callable[..., None]]  # by the name of their list in `bpy.app.handlers`

_depth = 0


def add_handlers(handlers: Handlers) -> None:
    for name, handler in handlers.items():
        getattr(bpy.app.handlers, name).append(bpy.app.handlers.persistent(handler))


def remove_handlers(handlers: Handlers) -> None:
    for name, handler in handlers.items():
        getattr(bpy.app.handlers, name).remove(handler)


@contextmanager
def unwatched() -> Iterator[None]:
    global _depth
    _depth += 1
    try:
        yield
    finally:
        _depth -= 1


def watching() -> bool:
    return not _depth


def modal_operators() -> list[str]:
    """The names, such as `TRANSFORM_OT_translate`, of those that are running."""
    windows = bpy.context.window_manager.windows
    return [operator.bl_idname for window in windows for operator in window.modal_operators if operator]


def playing() -> bool:
    return any(window.screen.is_animation_playing for window in bpy.context.window_manager.windows)
