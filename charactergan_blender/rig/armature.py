"""A bone per keypoint, with its head on that keypoint, so that `Elbow` swings the forearm.

Above them are a root and controls for the hips and the chest.
"""

import bpy
from bpy.types import Context, EditBone, Object
from mathutils import Vector

from ..scene.characters import Character
from ..scene.space import PIXELS_PER_UNIT, to_local
from .anatomy import anatomy_of, ground_of
from .bones import BODY, BODY_COLOUR, UP, NewBones, Style
from .controls import ROLE, Role, is_attached
from .editing import editing
from .ik import add_ik_bones, add_ik_rules
from .layer_colours import layer_colour

STUB = 0.04  # the length of a bone that leads to no keypoint, as a share of the canvas's height


def build_armature(context: Context, character: Character) -> tuple[Object, list[str]]:
    """At rest. Returns it with each keypoint's bone."""
    name, anatomy = f"{character.name} Armature", anatomy_of(character.info)
    armature = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    armature.parent, armature.show_in_front = character.plane, True
    character.plane.users_collection[0].objects.link(armature)
    new, size = NewBones(armature), anatomy.size / PIXELS_PER_UNIT
    with editing(armature):
        made: dict[int, EditBone] = {}
        for (
            keypoint,
            parent,
        ) in anatomy.parents.items():  # first, so that they get their keypoints' very names
            made[keypoint] = _keypoint_bone(
                new, character, keypoint, None if parent is None else made[parent]
            )
        ground = to_local(character.plane, ground_of(character.info))
        root = new.add("Root", ground, ground + UP * size / 10, None, Role.ROOT)
        base = new.add("Base", root.head, root.tail, root, Role.BASE)
        new.show(root, Style(BODY, BODY_COLOUR, "Ground", 0.4 * size))
        for keypoint, bone in made.items():
            bone.parent = bone.parent or base
            _show_keypoint(new, character, keypoint, bone)
        if anatomy.hips:
            _split_trunk(new, made[anatomy.centre], [made[k] for k in anatomy.hips], size)
        limbs = [add_ik_bones(new, character, limb, made, base) for limb in anatomy.limbs]
        names = [made[keypoint].name for keypoint in sorted(made)]
    new.finish()
    for limb in limbs:
        add_ik_rules(armature, limb)
    return armature, names


def add_keypoint_bone(character: Character, keypoint: int, parent: int) -> str:
    """For a keypoint that the model has gained, or whose bone was deleted. Returns the bone's name."""
    armature, anatomy = character.settings.armature, anatomy_of(character.info)
    keypoints = map(character.settings.keypoints.get, character.info.skeleton.keypoints)
    names = {index: k.bone for index, k in enumerate(keypoints) if k.target == armature and is_attached(k)}
    new = NewBones(armature)
    with editing(armature):
        bones = {index: armature.data.edit_bones[name] for index, name in names.items()}
        bone = _keypoint_bone(new, character, keypoint, bones[parent])
        for other, found in bones.items():
            if anatomy.parents[other] == keypoint:
                found.parent = bone
            elif anatomy.parents[other] == parent and found.parent and found.parent.get(ROLE) == Role.TRUNK:
                bone.parent = (
                    found.parent if (other in anatomy.hips) == (keypoint in anatomy.hips) else bone.parent
                )
        _show_keypoint(new, character, keypoint, bone)
        name = bone.name
    new.finish()
    return name


def _keypoint_bone(new: NewBones, character: Character, keypoint: int, parent: EditBone | None) -> EditBone:
    """It points at the next keypoint of its limb or its first child, or else the way that it came."""
    info, anatomy = character.info, anatomy_of(character.info)
    joints = [to_local(character.plane, point) for point in info.rest.points]
    joint, stub = joints[keypoint], STUB * info.canvas.height / PIXELS_PER_UNIT
    onward = [limb.end for limb in anatomy.limbs if limb.middle == keypoint] + anatomy.children(keypoint)
    apart = (joints[child] for child in onward if (joints[child] - joint).length > stub / 100)
    way = (joint - parent.head).normalized() if parent and joint != parent.head else UP
    return new.add(info.skeleton.keypoints[keypoint], joint, next(apart, joint + stub * way), parent)


def _show_keypoint(new: NewBones, character: Character, keypoint: int, bone: EditBone) -> None:
    anatomy, layer = anatomy_of(character.info), character.info.skeleton.layers[keypoint]
    collection, colour, size = f"Layer {layer}", layer_colour(layer), anatomy.size / PIXELS_PER_UNIT
    if keypoint == anatomy.centre:
        new.show(bone, Style(collection, BODY_COLOUR, "Box", 0.2 * size))
    elif anatomy.children(keypoint):
        new.show(bone, Style(collection, colour, "Bone"))
    else:
        new.show(bone, Style(collection, colour, "Dial", 0.03 * size))


def _split_trunk(new: NewBones, centre: EditBone, hips: list[EditBone], size: float) -> None:
    """Both turn about the centre, as in Rigify, and the centre's own bone still turns the whole body."""
    chest = [child for child in centre.children if child not in hips]
    for name, children in (("Hips Control", hips), ("Chest Control", chest)):
        away = sum((child.head - centre.head for child in children), Vector())
        tail = centre.head + (away.normalized() if away.length > 1e-4 else UP) * size / 7
        bone = new.add(name, centre.head, tail, centre, Role.TRUNK, scaled=True)
        new.show(bone, Style(BODY, BODY_COLOUR, "Arch"))
        for child in children:
            child.parent = bone
