"""A bone has no delta transform, so it gets a hidden bone whose keyframes a constraint adds to its own."""

from collections.abc import Collection

from bpy.types import Object

from ..rig.editing import editing
from ..rig.follow_channels import NAME, added_bone


def add_bones(armature: Object, bones: Collection[str]) -> None:
    """For those of `bones` that have none yet."""
    lacking = [name for name in sorted(bones) if not added_bone(armature.pose.bones[name])]
    if not lacking:
        return
    with editing(armature):
        made, edit_bones = {}, armature.data.edit_bones
        for name in lacking:
            bone = edit_bones.new(f"Follow {name}")
            bone.head, bone.tail, bone.use_deform = edit_bones[name].head, edit_bones[name].tail, False
            made[name] = bone.name  # Blender shortens long names
    collection = armature.data.collections.get(NAME) or armature.data.collections.new(NAME)
    collection.is_visible = False
    for name, added in made.items():
        collection.assign(armature.data.bones[added])
        armature.pose.bones[added].rotation_mode = "XYZ"
        rules = armature.pose.bones[name].constraints
        rule = rules.get(NAME) or rules.new("COPY_TRANSFORMS")
        rule.name, rule.target, rule.subtarget = NAME, armature, added
        rule.owner_space = rule.target_space = "LOCAL"
        rule.mix_mode = "BEFORE_SPLIT"


def remove_bones(armature: Object) -> None:
    pairs = [(bone.name, added.name) for bone in armature.pose.bones if (added := added_bone(bone))]
    if not pairs:
        return
    with editing(armature):
        for name, added in pairs:
            rules = armature.pose.bones[name].constraints
            rules.remove(rules[NAME])  # first, or Blender prints that it points at nothing
            armature.data.edit_bones.remove(armature.data.edit_bones[added])
    if collection := armature.data.collections.get(NAME):
        armature.data.collections.remove(collection)
