"""When a bone is renamed, Blender mends drivers and the actions in use. This mends the rest."""

from bpy.types import Object

from ..scene.characters import Character
from ..scene.visibility import followed_bones
from .keyframes import curves_on, idle_actions, quoted

LAST_NAME = "charactergan_name"  # a custom property, on the bones of our own armature


def follow_renamed_bones(character: Character) -> None:
    renamed = [(k, k.bone, bone) for k, bone in followed_bones(character.plane) if bone != k.bone]
    for keypoint, old, new in renamed:
        keypoint.bone = new
        _rename_curves(keypoint.target, old, new)
    armature = character.settings.armature
    for bone in armature.data.bones if armature else ():
        if (old := bone.get(LAST_NAME)) != bone.name:
            bone[LAST_NAME] = bone.name
            if old:
                _rename_curves(armature, old, bone.name)


def _rename_curves(armature: Object, old: str, new: str) -> None:
    if old not in armature.pose.bones:
        earlier = quoted(old)
        idle = (curve for _, curves in idle_actions(armature, (earlier,)) for curve in curves)
        for curve in (c for c in (*idle, *curves_on(armature)) if c.data_path.startswith(earlier)):
            curve.data_path = quoted(new) + curve.data_path.removeprefix(earlier)
