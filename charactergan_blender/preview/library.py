"""Small pictures of the drawings' poses, for the pose library."""

import contextlib
from dataclasses import dataclass

import bpy.utils.previews
import numpy as np

from charactergan.core.canvas import Canvas
from charactergan.rendering.frame import Frame

from ..scene import surface
from ..scene.characters import Character
from ..ui.tasks import USERS_ERRORS
from .frames import Channel

SIDE = 96  # pixels, at least


@dataclass
class Picture:
    channel: Channel
    icon: int = 0


pictures: dict[str, Picture] = {}  # by the model's fingerprint and the drawing's name
_icons: list[bpy.utils.previews.ImagePreviewCollection] = []


def icon_of(character: Character, drawing: str) -> int:
    """0 until the worker has drawn it."""
    key = f"{character.info.fingerprint} {drawing}"
    picture = pictures.get(key) or pictures.setdefault(key, Picture(Channel()))
    if not picture.icon:
        with contextlib.suppress(*USERS_ERRORS):  # the preview has the same trouble, and says so
            picture.channel.want(character, character.info.poses[drawing])
    return picture.icon


def collect() -> bool:
    """Returns whether more are due."""
    for key, picture in pictures.items():
        picture.channel.collect()
        if picture.channel.frame:
            picture.icon = _icon(key, picture.channel.frame)
            picture.channel.want_nothing()
    return any(picture.channel.waiting for picture in pictures.values())


def count() -> int:
    return sum(bool(picture.icon) for picture in pictures.values())


def _icon(key: str, frame: Frame) -> int:
    box = frame.box
    factor = max(max(box.width, box.height) // SIDE, 1)
    side = -(-max(box.width, box.height) // factor)
    whole = side * factor
    square = frame.on(
        Canvas(box.left - (whole - box.width) // 2, box.top - (whole - box.height) // 2, whole, whole)
    )
    colours = surface.as_floats(square).reshape(side, factor, side, factor, 4)
    colours[..., :3] *= colours[..., 3:]  # icons are premultiplied
    preview = _icons[0].get(key) or _icons[0].new(key)
    preview.image_size = (side, side)
    preview.image_pixels_float.foreach_set(np.ravel(colours.mean(axis=(1, 3))))
    return preview.icon_id


def register() -> None:
    _icons.append(bpy.utils.previews.new())


def unregister() -> None:
    bpy.utils.previews.remove(_icons.pop())
