"""Which keypoints are on a spring, and on what kind. A .blend stores this on the plane."""

import math

import bpy
from bpy.props import CollectionProperty, FloatProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import PropertyGroup

from charactergan.motion.spring import LAGS, Spring

from ..scene.characters import Character


class KeypointSpring(PropertyGroup):
    """For the keypoint of this name."""

    lag: FloatProperty(
        name="Lag",
        description="How long it takes to catch up",
        default=Spring.lag,
        min=LAGS[0],
        max=LAGS[1],
        step=1,
        unit="TIME_ABSOLUTE",
        options=set(),
    )
    bounce: FloatProperty(
        name="Bounce",
        description="0 creeps back to rest, 1 swings for long",
        default=Spring.bounce,
        min=0,
        max=1,
        subtype="FACTOR",
        options=set(),
    )
    limit: FloatProperty(
        name="Limit",
        description="It stays within this angle of where it was keyed",
        default=math.radians(Spring.limit),
        min=math.radians(1),
        max=math.pi,
        subtype="ANGLE",
        options=set(),
    )


class FollowOptions(PropertyGroup):
    springs: CollectionProperty(type=KeypointSpring)
    spring_index: IntProperty(name="Keypoint", options=set())
    keyed_for: StringProperty()  # a digest of the animation and the settings when it was last keyed
    keyed_as: StringProperty()  # and of the keyframes that this gave


def options_of(character: Character) -> FollowOptions:
    return character.plane.charactergan_follow


def springs_of(character: Character) -> dict[str, Spring]:
    """Rounded, since single precision puts a slider's end just out of range."""
    return {
        row.name: Spring(round(row.lag, 4), round(row.bounce, 4), round(math.degrees(row.limit), 2))
        for row in options_of(character).springs
    }


CLASSES = (KeypointSpring, FollowOptions)


def register() -> None:
    bpy.types.Object.charactergan_follow = PointerProperty(type=FollowOptions)


def unregister() -> None:
    del bpy.types.Object.charactergan_follow
