"""Making one object the one that the animator works on."""

import bpy
from bpy.types import Context, Object


def select_only(context: Context, chosen: Object) -> None:
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    context.view_layer.update()
    for selected in list(context.view_layer.objects.selected):
        selected.select_set(False)
    chosen.select_set(True)
    context.view_layer.objects.active = chosen
