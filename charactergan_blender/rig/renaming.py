"""Keeping a keypoint on its bone when the bone is renamed."""

from ..scene.characters import Character
from ..scene.visibility import followed_bones
from .keyframes import idle_actions, quoted


def follow_renamed_bones(character: Character) -> None:
    """Blender mends drivers and the actions in use, but neither a keypoint's bone nor other actions."""
    renamed = [(k, k.bone, bone) for k, bone in followed_bones(character.plane) if bone != k.bone]
    for keypoint, old, new in renamed:
        bones = keypoint.target.pose.bones
        keypoint.bone = new
        if old not in bones:
            earlier = quoted(old)
            for _, curves in idle_actions(keypoint.target, (earlier,)):
                for curve in (curve for curve in curves if curve.data_path.startswith(earlier)):
                    curve.data_path = bones[new].path_from_id() + curve.data_path.removeprefix(earlier)
