"""One empty per keypoint, in a collection per layer. Each hangs on its neighbour, and all on a root."""

import bpy
from bpy.types import Collection, Object
from mathutils import Matrix

from ..scene.characters import Character
from ..scene.renaming import note_spots
from ..scene.space import PIXELS_PER_UNIT, in_plane_space, to_local
from .anatomy import anatomy_of, ground_of
from .armature import add_keypoint_bone
from .controls import control_of, follows_bone, is_attached, is_own
from .layer_colours import layer_colour, layer_tag
from .renaming import follow_renamed_bones

SIZE = 0.014  # of the canvas's longer side


def attach_empties(character: Character) -> None:
    """Give each keypoint that follows nothing the empty that it had, keyframes and all, or a new one.

    Where its neighbour has a bone of ours, it gets a bone instead.
    """
    follow_renamed_bones(character)
    settings, skeleton = character.settings, character.info.skeleton
    keypoints, is_new = settings.keypoints, not settings.keypoints
    for label in skeleton.keypoints:
        if label not in keypoints:
            keypoints.add().name = label
    for index, parent in skeleton.parents().items():
        keypoint = keypoints[skeleton.keypoints[index]]
        if is_attached(keypoint):
            continue
        above = None if parent is None else keypoints[skeleton.keypoints[parent]]
        if parent is not None and above and above.target == settings.armature and follows_bone(above):
            keypoint.bone = add_keypoint_bone(character, index, parent)
            keypoint.target, keypoint.end = settings.armature, "HEAD"
            continue
        empty = keypoint.empty = keypoint.empty or _new_empty(character, index)
        if not empty.users_collection:
            _layer_collection(character, skeleton.layers[index]).objects.link(empty)
        empty.hide_viewport = False
        keypoint.bone, keypoint.target = "", empty
    if is_new:
        settings.root = _new_root(character)
    if settings.root and not settings.armature:
        if not settings.root.users_collection:
            character.plane.users_collection[0].objects.link(settings.root)
        settings.root.hide_viewport = False
    for index, parent in skeleton.parents().items():
        keypoint = keypoints[skeleton.keypoints[index]]
        if keypoint.target == keypoint.empty and keypoint.empty.parent is None:
            _hang(character, keypoint.empty, parent)
    note_spots(character.plane, character.info)


def _hang(character: Character, empty: Object, neighbour: int | None) -> None:
    """Its location stays that of the plane's space for as long as all above it are at rest."""
    plane, info, root = character.plane, character.info, character.settings.root
    above = None if neighbour is None else character.settings.keypoints[info.skeleton.keypoints[neighbour]]
    if above is None or empty in _ancestors(above.target):
        empty.parent = root or plane
        empty.matrix_parent_inverse = root.matrix_parent_inverse.inverted() if root else Matrix()
        return
    empty.parent = above.target
    empty.matrix_parent_inverse = from_rest = Matrix.Translation(
        -to_local(plane, info.rest.points[neighbour])
    )
    if not is_own(above, character) or follows_bone(above):  # its axes and its scale may be any
        bpy.context.view_layer.update()
        space = in_plane_space(above.target, plane)
        place = space.translation
        if follows_bone(above):
            bone = control_of(above)
            empty.parent_type, empty.parent_bone = "BONE", bone.name
            place = space @ getattr(bone, above.end.lower())
            space = space @ Matrix.Translation(bone.vector) @ bone.matrix
        empty.matrix_parent_inverse = space.inverted_safe() @ Matrix.Translation(place) @ from_rest


def _ancestors(target: Object | None) -> list[Object]:
    return [target, *_ancestors(target.parent)] if target else []


def _new_root(character: Character) -> Object:
    """Its parent inverse puts it on the ground, so that it rests at no location."""
    root = _flat_empty(f"{character.name} Root", "CUBE")
    root.empty_display_size = anatomy_of(character.info).size / PIXELS_PER_UNIT / 40
    root.parent = character.plane
    root.matrix_parent_inverse = Matrix.Translation(to_local(character.plane, ground_of(character.info)))
    return root


def _new_empty(character: Character, index: int) -> Object:
    info = character.info
    empty = _flat_empty(info.skeleton.keypoints[index], "SPHERE")
    empty.location = to_local(character.plane, info.rest.points[index])
    empty.empty_display_size = SIZE * max(info.canvas.width, info.canvas.height) / PIXELS_PER_UNIT
    empty.color = (*layer_colour(info.skeleton.layers[index]), 1)
    return empty


def _flat_empty(name: str, look: str) -> Object:
    empty = bpy.data.objects.new(name, None)
    empty.lock_location = empty.lock_scale = (False, True, False)
    empty.lock_rotation = (True, False, True)
    empty.empty_display_type, empty.show_in_front = look, True
    return empty


def _layer_collection(character: Character, layer: int) -> Collection:
    home, name = character.plane.users_collection[0], f"{character.name} Layer {layer}"
    if name not in home.children:
        collection = bpy.data.collections.new(name)
        collection.color_tag = layer_tag(layer)
        home.children.link(collection)
        return collection
    return home.children[name]
