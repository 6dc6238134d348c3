"""Everything in the scene that a character's pose depends on."""

from bpy.types import Object

from ..scene.characters import Character
from .controls import animated_objects


def source_objects(character: Character) -> list[Object]:
    """The keypoints' objects, and what those follow as children, by constraints or by drivers."""
    found = animated_objects(character)
    for target in found:
        followed = [target.parent, *(getattr(rule, "target", None) for rule in constraints_on(target))]
        drivers = target.animation_data.drivers if target.animation_data else ()
        followed += [
            end.id for curve in drivers for variable in curve.driver.variables for end in variable.targets
        ]
        for other in followed:
            if isinstance(other, Object) and other != character.plane and other not in found:
                found.append(other)
    return found


def constraints_on(target: Object) -> list:
    bones = target.pose.bones if target.pose else ()
    return [rule for owner in (target, *bones) for rule in owner.constraints]
