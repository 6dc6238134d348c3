"""One empty per keypoint, in a collection per layer."""

import bpy
from bpy.types import Collection, Object

from ..scene.characters import Character
from ..scene.space import PIXELS_PER_UNIT, to_local
from .reading import is_attached

SIZE = 0.014  # of the canvas's longer side
# A collection's colour tag, a bone's palette and the overlay's colour that look alike.
LAYER_COLOURS = (
    ("COLOR_05", "THEME04", (0.25, 0.6, 1.0)),
    ("COLOR_04", "THEME03", (0.35, 0.85, 0.35)),
    ("COLOR_03", "THEME09", (1.0, 0.85, 0.2)),
    ("COLOR_06", "THEME06", (0.7, 0.45, 1.0)),
    ("COLOR_07", "THEME05", (1.0, 0.5, 0.75)),
)


def layer_colours(layer: int) -> tuple[str, str, tuple[float, float, float]]:
    return LAYER_COLOURS[layer % len(LAYER_COLOURS)]


def attach_empties(character: Character) -> None:
    """Give each keypoint that follows nothing an empty: the one it had, keyframes and all, or a new one."""
    keypoints, skeleton = character.settings.keypoints, character.info.skeleton
    for index, label in enumerate(skeleton.keypoints):
        if label not in keypoints:
            keypoints.add().name = label
        keypoint = keypoints[label]
        if not is_attached(keypoint):
            empty = keypoint.empty = keypoint.empty or _new_empty(character, index)
            if not empty.users_collection:
                _layer_collection(character, skeleton.layers[index]).objects.link(empty)
            if empty.parent is None:
                empty.parent = character.plane
            empty.hide_viewport = False
            keypoint.bone, keypoint.target = "", empty


def _new_empty(character: Character, index: int) -> Object:
    info = character.info
    empty = bpy.data.objects.new(info.skeleton.keypoints[index], None)
    empty.location = to_local(character.plane, info.rest.points[index])
    empty.lock_location[1] = True
    empty.lock_rotation = empty.lock_scale = (True, True, True)
    empty.empty_display_type, empty.show_in_front = "SPHERE", True
    empty.empty_display_size = SIZE * max(info.canvas.width, info.canvas.height) / PIXELS_PER_UNIT
    empty.color = (*layer_colours(info.skeleton.layers[index])[2], 1)
    return empty


def _layer_collection(character: Character, layer: int) -> Collection:
    home, name = character.plane.users_collection[0], f"{character.name} Layer {layer}"
    if name not in home.children:
        collection = bpy.data.collections.new(name)
        collection.color_tag = layer_colours(layer)[0]
        home.children.link(collection)
        return collection
    return home.children[name]
