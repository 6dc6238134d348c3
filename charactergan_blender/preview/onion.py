"""Onion skins: the frames before and after the current one."""

from bpy.types import Scene

from charactergan.rendering.frame import Frame

from ..characters import all_characters
from ..rig.sampling import sample_poses
from ..tasks import USERS_ERRORS
from .frames import Channel

skins: dict[int, dict[int, Channel]] = {}  # by the character's uid, then by how many steps ahead


def sample(scene: Scene) -> None:
    earlier = dict(skins)
    skins.clear()
    for character in all_characters(scene):
        count, step = character.settings.onion_skins, character.settings.onion_step
        frames = {ahead: scene.frame_current + ahead * step for ahead in range(-count, count + 1) if ahead}
        if not frames:
            continue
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


def _channels() -> list[Channel]:
    return [channel for channels in skins.values() for channel in channels.values()]
