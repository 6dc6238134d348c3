"""Copies of a character, made by us or by Blender's Duplicate, each get a picture of their own."""

from collections.abc import Sequence

import bpy
from bpy.types import Context

from . import surface
from .characters import Character, characters_among
from .selection import select_only


def separate_duplicates(characters: Sequence[Character]) -> None:
    # The plane and its material's texture are all that use an unshared image.
    for image in {
        c.settings.preview for c in characters if c.settings.preview and c.settings.preview.users > 1
    }:
        sharing = [c for c in characters_among(bpy.data.objects) if c.settings.preview == image]
        for copy in sorted(sharing, key=lambda character: character.uid)[1:]:
            _make_single(copy)


def _make_single(copy: Character) -> None:
    plane = copy.plane
    if plane.data.users > 1:
        plane.data = plane.data.copy()
    for slot in plane.material_slots:
        if slot.material and slot.material.users > 1:
            slot.material = slot.material.copy()
    copy.settings.preview = surface.new_preview(copy.name)
    if (record := copy.settings.bake).image:
        record.image, record.borrowed = record.image.copy(), True


def duplicate(context: Context, character: Character) -> Character:
    """The plane with its whole rig and keyframes, hidden parts too, standing beside the original."""
    settings = character.settings
    parts = {character.plane, *character.plane.children_recursive}
    parts |= {part for keypoint in settings.keypoints for part in (keypoint.target, keypoint.empty) if part}
    parts = {part for part in parts if context.view_layer.objects.get(part.name) == part}
    hidden = {part: (part.hide_viewport, part.hide_get()) for part in parts}
    select_only(context, character.plane)
    try:
        for part in parts:
            part.hide_viewport = False
            part.hide_set(False)
        context.view_layer.update()
        for part in parts:
            part.select_set(True)
        bpy.ops.object.duplicate()
    finally:
        for part, (disabled, out_of_sight) in hidden.items():
            part.hide_set(out_of_sight)
            part.hide_viewport = disabled
    copy = Character(context.view_layer.objects.active)
    for keypoint in copy.settings.keypoints:
        if keypoint.empty and keypoint.empty != keypoint.target:
            keypoint.empty.hide_viewport = True
    if copy.settings.root and copy.settings.armature:
        copy.settings.root.hide_viewport = True
    copy.plane.delta_location.x += character.plane.dimensions.x
    select_only(context, copy.plane)
    separate_duplicates([copy])
    return copy
