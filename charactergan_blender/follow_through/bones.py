"""A bone has no delta transform, so it gets a hidden bone whose keyframes a constraint adds to its own."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

import bpy
from bpy.types import Object

from charactergan.errors import CharacterGANError

from ..rig.follow_channels import NAME, added_bone


def add_bones(armature: Object, bones: Collection[str]) -> None:
    """For those of `bones` that have none yet."""
    lacking = [name for name in sorted(bones) if not added_bone(armature.pose.bones[name])]
    if not lacking:
        return
    with _editing(armature):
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
    with _editing(armature):
        for name, added in pairs:
            rules = armature.pose.bones[name].constraints
            rules.remove(rules[NAME])  # first, or Blender prints that it points at nothing
            armature.data.edit_bones.remove(armature.data.edit_bones[added])
    if collection := armature.data.collections.get(NAME):
        armature.data.collections.remove(collection)


@contextmanager
def _editing(armature: Object) -> Iterator[None]:
    """The active object, its mode and what is hidden are as before afterwards."""
    objects = bpy.context.view_layer.objects
    if armature.data.library or armature.data.override_library or objects.get(armature.name) != armature:
        raise CharacterGANError(
            f"{armature.name} is linked or left out of this view layer, so it cannot swing"
        )
    active, selected = objects.active, set(objects.selected)
    mode, hidden = active.mode if active else "OBJECT", (armature.hide_viewport, armature.hide_get())
    if mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    try:
        armature.hide_viewport = False
        armature.hide_set(False)
        if not armature.visible_get():
            raise CharacterGANError(f"{armature.name} is in a hidden collection. Show that first")
        objects.active = armature
        bpy.ops.object.mode_set(mode="EDIT")
        try:
            yield
        finally:
            bpy.ops.object.mode_set(mode="OBJECT")
    finally:
        armature.select_set(armature in selected)
        armature.hide_set(hidden[1])
        armature.hide_viewport, objects.active = hidden[0], active
        if mode != "OBJECT":
            bpy.ops.object.mode_set(mode=mode)
