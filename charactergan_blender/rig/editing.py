"""Editing an armature's bones, whatever the animator is doing."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
from bpy.types import Object

from charactergan.errors import CharacterGANError


@contextmanager
def editing(armature: Object) -> Iterator[None]:
    """The active object, its mode and what is hidden are as before afterwards."""
    if armature.data.library or armature.data.override_library:
        raise CharacterGANError(f"{armature.name} is linked from another file, so it cannot get more bones")
    objects, in_sight = bpy.context.view_layer.objects, bpy.context.scene.collection.objects
    active, selected = objects.active, set(objects.selected)
    mode, disabled = active.mode if active else "OBJECT", armature.hide_viewport
    if mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    if visiting := armature not in in_sight.values():  # its own collection may be hidden
        in_sight.link(armature)
    bpy.context.view_layer.update()
    hidden = armature.hide_get()
    try:
        armature.hide_viewport = False
        armature.hide_set(False)
        objects.active = armature
        bpy.ops.object.mode_set(mode="EDIT")
        try:
            yield
        finally:
            bpy.ops.object.mode_set(mode="OBJECT")
    finally:
        armature.select_set(armature in selected)
        armature.hide_set(hidden)
        armature.hide_viewport, objects.active = disabled, active
        if visiting:
            in_sight.unlink(armature)
        if mode != "OBJECT":
            bpy.ops.object.mode_set(mode=mode)
