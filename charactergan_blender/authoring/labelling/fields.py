"""The fields of the Skeleton and Label panels. They hold nothing: each reads and writes the desk."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import PropertyGroup, WindowManager

from charactergan.character.labels import Labels
from charactergan.core.limits import MAX_LAYERS

from ...ui.sidebar import redraw
from ...ui.tasks import USERS_ERRORS
from ..desk import Desk
from .skeleton_edits import checked_state, with_item, with_layer, with_name

_shown: list[Desk] = []  # the one that the fields were last drawn for


def _field(kind: Any, read: Callable[[Desk, int], Any], write: Callable[..., None], **looks: Any) -> Any:
    """`read` and `write` get the desk, and the row's keypoint or else the selected one."""

    def keypoint(owner: PropertyGroup) -> int:
        return min(getattr(owner, "index", _shown[0].keypoint), len(_shown[0].skeleton.keypoints) - 1)

    def get(owner: PropertyGroup) -> Any:
        if _shown and _shown[0].skeleton.keypoints:
            return read(_shown[0], keypoint(owner))
        return "" if kind is StringProperty else False

    def set_(owner: PropertyGroup, value: Any) -> None:
        try:
            _shown[0].refresh()
            if value != get(owner):
                write(_shown[0], keypoint(owner), value)
        except USERS_ERRORS as error:  # a field cannot report
            _shown[0].problem = str(error)
        redraw()

    return kind(get=get, set=set_, options=set(), **looks)


def _change_pose(desk: Desk, **changes: Any) -> None:
    desk.change_pose(replace(desk.pose, **changes), desk.unplaced)


def _change_keypoint(desk: Desk, labels: Labels) -> None:
    """A new name or layer leaves the proposed points where they are."""
    proposal = desk.proposal
    desk.change(labels)
    desk.proposal = proposal and replace(proposal, layers=desk.pose.layers)


class KeypointRow(PropertyGroup):
    index: IntProperty()
    name: _field(
        StringProperty,
        lambda desk, k: desk.skeleton.keypoints[k],
        lambda desk, k, name: _change_keypoint(desk, with_name(desk.labels, k, name)),
        name="Name",
    )
    layer: _field(
        IntProperty,
        lambda desk, k: desk.skeleton.layers[k],
        lambda desk, k, layer: _change_keypoint(desk, with_layer(desk.labels, k, layer)),
        name="Layer",
        description="What is in front of what: 0 is farthest back",
        min=0,
        max=MAX_LAYERS - 1,
    )


class Fields(PropertyGroup):
    keypoints: CollectionProperty(type=KeypointRow)
    selected: _field(
        IntProperty, lambda desk, k: k, lambda desk, _, k: setattr(desk, "keypoint", k), name="Keypoint"
    )
    state: _field(
        StringProperty,
        lambda desk, k: desk.pose.states[k],
        lambda desk, k, text: _change_pose(desk, states=with_item(desk.pose.states, k, checked_state(text))),
        name="State",
        description="How this part looks in this drawing, such as smile or fist. Empty is its usual look",
    )
    layer: _field(
        IntProperty,
        lambda desk, k: desk.pose.layers[k],
        lambda desk, k, layer: _change_pose(
            desk,
            layers=with_item(desk.pose.layers, k, layer),
            pinned=tuple(each for each in desk.pose.pinned if each != k),
        ),
        name="Layer",
        description="The keypoint's layer in this drawing alone: 0 is farthest back",
        min=0,
        max=MAX_LAYERS - 1,
    )
    rest: _field(
        BoolProperty,
        lambda desk, _: desk.settings.rest == desk.drawing,
        lambda desk, _, rest: desk.change_settings(replace(desk.settings, rest=desk.drawing if rest else "")),
        name="Rest Drawing",
        description="The character appears in this pose, and its parts are painted in it. With none ticked, "
        "that is the first drawing with no folded limbs",
    )
    mirrored: _field(
        BoolProperty,
        lambda desk, _: desk.pose.mirrored,
        lambda desk, _, mirrored: _change_pose(desk, mirrored=mirrored),
        name="Faces the Other Way",
        description="This drawing is a mirror image of the others. Label the near limbs as in those",
    )


def fields_of(desk: Desk) -> Fields:
    _shown[:] = [desk]
    fields = bpy.context.window_manager.charactergan_fields
    if len(fields.keypoints) != len(desk.skeleton.keypoints):
        fields.keypoints.clear()
        for index in range(len(desk.skeleton.keypoints)):
            fields.keypoints.add().index = index
    return fields


CLASSES = (KeypointRow, Fields)


def register() -> None:
    WindowManager.charactergan_fields = PointerProperty(type=Fields)


def unregister() -> None:
    del WindowManager.charactergan_fields
