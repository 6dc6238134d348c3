"""Onion skins: the frames before and after the current one."""

from functools import lru_cache

import numpy as np
from bpy.types import Scene

from charactergan.core.canvas import Canvas, union
from charactergan.rendering.frame import Frame

from ..rig.sampling import sample_poses
from ..scene.characters import all_characters
from ..ui.tasks import USERS_ERRORS
from .frames import Channel

BEFORE, AFTER = (0.1, 0.8, 0.2), (0.3, 0.3, 1.0)  # as Grease Pencil has them
OPACITY = 0.5

Ghosts = tuple[tuple[int, Frame], ...]  # each with how many steps ahead it is

skins: dict[int, dict[int, Channel]] = {}  # by the character's uid, then by how many steps ahead


def sample(scene: Scene) -> None:
    earlier = dict(skins)
    skins.clear()
    for character in all_characters(scene):
        count, step = character.settings.onion_skins, character.settings.onion_step
        if not count:
            continue
        frames = {ahead: scene.frame_current + ahead * step for ahead in range(-count, count + 1)}
        channels = {ahead: earlier.get(character.uid, {}).get(ahead) or Channel() for ahead in frames}
        try:
            for ahead, pose in zip(frames, sample_poses(character, scene, frames.values()), strict=True):
                channels[ahead].want(character, pose)
        except USERS_ERRORS:
            continue  # the preview has the same trouble, and says so
        skins[character.uid] = channels


def collect() -> bool:
    """Returns whether more are due."""
    for channel in _channels():
        channel.collect()
    return any(channel.waiting for channel in _channels())


def frames() -> list[Frame]:
    return [channel.frame for channel in _channels() if channel.frame]


def picture(ghosts: Ghosts, in_front: Frame | None) -> tuple[Canvas, np.ndarray]:
    """Premultiplied floats. Overlays are drawn last, so the character is cut out of them to seem in front."""
    box, colours = _stacked(ghosts)
    return box, colours * (1 - in_front.on(box)[..., 3:] / np.float32(255)) if in_front else colours


@lru_cache(8)
def _stacked(ghosts: Ghosts) -> tuple[Canvas, np.ndarray]:
    box = union(frame.box for _, frame in ghosts)
    stack = np.zeros((box.height, box.width, 4), np.float32)
    for ahead, frame in sorted(ghosts, key=lambda ghost: -abs(ghost[0])):
        colours = frame.pixels / np.float32(255)
        alpha = colours[..., 3:] * OPACITY / abs(ahead)
        colours[..., :3] = colours[..., :3].mean(axis=2, keepdims=True) * (AFTER if ahead > 0 else BEFORE)
        colours[..., 3] = 1
        beneath = stack[frame.box.slices_in(box)]
        beneath += (colours - beneath) * alpha
    return box, stack


def _channels() -> list[Channel]:
    return [channel for channels in skins.values() for channel in channels.values()]
