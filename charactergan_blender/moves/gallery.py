"""The presets' moving thumbnails."""

import time
from functools import lru_cache
from itertools import count

import bpy
import bpy.utils.previews

from charactergan.motion.presets.figure import Figure
from charactergan.motion.presets.move import Move
from charactergan.motion.presets.performing import Style, perform
from charactergan.motion.presets.thumbnails import Thumbnails

from ..ui.sidebar import redraw

FPS = 12
SIDE = 80
PAUSE = 5  # frames for which a move that does not loop rests on its last
MOST_ICONS = 2000

_icons = None
_numbers = count()


@lru_cache(128)
def _thumbnails(figure: Figure, move: Move) -> tuple[int, Thumbnails]:
    return next(_numbers), Thumbnails(figure, perform(move, figure, FPS, Style()).poses, SIDE)


def icon_of(figure: Figure, move: Move) -> int:
    """The frame that is due now. It asks for the next redraw, so nothing runs while no gallery shows."""
    global _icons
    if _icons is None or len(_icons) > MOST_ICONS:
        unregister()
        _icons = bpy.utils.previews.new()
    number, thumbnails = _thumbnails(figure, move)
    frame = min(
        int(time.monotonic() * FPS) % (len(thumbnails) + PAUSE * (not move.loop)), len(thumbnails) - 1
    )
    if (name := f"{number} {frame}") not in _icons:
        icon = _icons.new(name)
        icon.image_size = (SIDE, SIDE)
        icon.image_pixels_float.foreach_set(thumbnails.picture(frame)[::-1].ravel())
    if not bpy.app.timers.is_registered(_next_frame):
        bpy.app.timers.register(_next_frame, first_interval=1 / FPS, persistent=True)
    return _icons[name].icon_id


def _next_frame() -> None:
    redraw("UI")


def unregister() -> None:
    global _icons
    if bpy.app.timers.is_registered(_next_frame):
        bpy.app.timers.unregister(_next_frame)
    if _icons is not None:
        bpy.utils.previews.remove(_icons)
        _icons = None
