"""What a .blend stores about a character, on its plane. Later releases read it: add, and never rename."""

from functools import cache

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    IntVectorProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Action, Context, Image, Object, PropertyGroup

from charactergan.core.limits import MAX_LAYERS, MAX_SCALE, MAX_TURN, MIN_SCALE
from charactergan.rendering.frame import RenderSettings

from .action_range import note_both, note_end, note_start
from .hitbox_settings import HitboxSettings
from .sheet_options import SheetOptions
from .visibility import keep_evaluated

FORMAT_VERSION = 1
BARE_STATE = "(default)"  # a menu's entry cannot be empty


def changed(owner: PropertyGroup, context: Context) -> None:
    owner.id_data.update_tag(refresh={"OBJECT"})


def remapped(keypoint: PropertyGroup, context: Context) -> None:
    keep_evaluated(keypoint.id_data)
    changed(keypoint, context)


@cache  # Blender needs a menu's strings kept alive
def state_items(states: str) -> list[tuple[str, str, str]]:
    return [(state, state, "") for state in states.split("\n")]


class Named(PropertyGroup):
    """An entry that is only its name. From Blender 5.3, a collection of bare PropertyGroups is read-only."""


class Keypoint(PropertyGroup):
    """What says where the keypoint of this name is."""

    target: PointerProperty(name="Object", description="What it follows", type=Object, update=remapped)
    bone: StringProperty(name="Bone", description="The armature's bone that it follows", update=remapped)
    end: EnumProperty(
        name="End", items=[("HEAD", "Head", ""), ("TAIL", "Tail", "")], options=set(), update=changed
    )
    empty: PointerProperty(type=Object)  # the one that we made, kept with its keyframes to go back to
    spots: StringProperty()  # JSON: where it is in some drawings, to know it by under another name


class Look(PropertyGroup):
    """How the keypoint of this name is drawn. Keyframes count looks and states, so both only ever grow."""

    states: StringProperty()  # one a line
    state: EnumProperty(
        name="State",
        description="Which of its drawn states to show",
        items=lambda look, context: state_items(look.states),
        update=changed,
    )
    layer: EnumProperty(
        name="Layer",
        description="Higher layers are drawn in front. A keyed one holds even against the drawings' order",
        items=[(layer, layer, "") for layer in (*map(str, range(MAX_LAYERS)), BARE_STATE)],
        update=changed,
    )
    usual_layer: IntProperty(default=-1)  # the model's, when last seen
    hidden: BoolProperty(name="Hidden", description="The keypoint is out of sight", update=changed)


class SwitchLook(PropertyGroup):
    """What the switch of this name shows. As with looks, the switches and their states only ever grow."""

    states: StringProperty()  # one a line
    state: EnumProperty(
        name="State",
        description="Which of its pictures to show",
        items=lambda look, context: state_items(look.states),
        update=changed,
    )
    layer: EnumProperty(
        name="Layer",
        description="The prop lies at the back of this layer or, in its hand's layer, just behind the hand",
        items=[(layer, layer, "") for layer in (BARE_STATE, *map(str, range(MAX_LAYERS)))],
        update=changed,
    )
    turn: FloatProperty(
        name="Turn",
        description="Turn the prop about its grip",
        subtype="ANGLE",
        min=-MAX_TURN / 60,
        max=MAX_TURN / 60,
        step=100,
        update=changed,
    )


class Clip(PropertyGroup):
    start: IntProperty(name="Start", default=1, options=set(), update=note_start)
    end: IntProperty(
        name="End",
        description="The last frame, which is included",
        default=24,
        options=set(),
        update=note_end,
    )
    loop: BoolProperty(name="Loop", description="Play it over and over", options=set())
    export: BoolProperty(name="Export", description="Put it in the sheet", default=True, options=set())
    step: IntProperty(name="Step", description="2 is on twos", default=1, min=1, options=set())
    action: PointerProperty(
        name="Action",
        description="Play this on the armature, in place of the timeline",
        type=Action,
        update=note_both,
    )
    action_start: IntProperty()  # where the action began when `start` was last set
    action_end: IntProperty()  # likewise


class BakeRecord(PropertyGroup):
    image: PointerProperty(type=Image)  # the sequence, whose path says where the frames are
    canvas: IntVectorProperty(size=4)  # left, top, width and height, in the drawings' pixels
    first: IntProperty()
    blend: StringProperty()  # the name of the file that it was baked for; after Save As, that file's path
    borrowed: BoolProperty()  # the frames are those of the character that this one is a duplicate of
    fingerprint: StringProperty()  # of the model that it was baked with; release 0.2 left it empty
    renderer: IntProperty(default=1)  # the earliest that drew any of its frames
    count: IntProperty()  # of frames
    # Painting over a frame destroys its stamp, so here is a copy of each: lines of a frame and its stamp.
    # One string, because Blender takes quadratic time to find a property's path past a long collection.
    stamp_lines: StringProperty()
    stamps: CollectionProperty(type=Named)  # in place of those two in release 0.2: from `first` on, as names
    fresh: BoolProperty()  # it matched the animation when the file was saved


class CharacterSettings(PropertyGroup):
    version: IntProperty()  # 0 on objects that are no character's plane
    model: StringProperty()  # relative to the .blend once that is saved
    model_last_seen: StringProperty()  # absolute, for when the .blend has moved and the model has not
    fingerprint: StringProperty()  # of the model when it was last chosen or baked with
    parts_file: StringProperty()  # the one last written or repainted from
    origin: FloatVectorProperty(size=2)  # the point of the drawings that lies on the plane's origin
    keypoints: CollectionProperty(type=Keypoint)
    keypoint_index: IntProperty(name="Keypoint", options=set())
    armature: PointerProperty(type=Object)
    root: PointerProperty(type=Object)  # the empty that the others hang on; none in files before 0.3
    preview: PointerProperty(type=Image)
    bake: PointerProperty(type=BakeRecord)
    clips: CollectionProperty(type=Clip)
    clip_index: IntProperty(name="Clip", options=set())
    marker_tag: StringProperty()  # on the markers that we made for its clips
    sheet: PointerProperty(type=SheetOptions)

    # These are read from `armature` if there is one, so that each of its actions can key them.
    looks: CollectionProperty(type=Look)
    switches: CollectionProperty(type=SwitchLook)
    hitboxes: CollectionProperty(type=HitboxSettings)
    mirrored: BoolProperty(name="Mirrored", description="The art faces the other way", update=changed)
    squash: FloatVectorProperty(  # only for a rig with no root to scale
        name="Squash",
        description="The art's width and height. The keypoints stay where they are",
        size=2,
        default=(1, 1),
        min=MIN_SCALE,
        max=MAX_SCALE,
        update=changed,
    )

    fix: BoolProperty(
        name="Keep Connected",
        description="Pull keypoints together where a pose would tear the character",
        default=RenderSettings.fix,
        options=set(),
        update=changed,
    )
    share: FloatProperty(
        name="Follow",
        description="How much farther than they must the neighbours follow a keypoint that tears off",
        default=RenderSettings.share,
        min=0.05,
        max=1,
        subtype="FACTOR",
        options=set(),
        update=changed,
    )
    refine: BoolProperty(
        name="Refine",
        description="Rebuild each frame from patches of the drawings. Slower",
        default=RenderSettings.refine,
        options=set(),
        update=changed,
    )
    show_bake: BoolProperty(
        name="Show Baked Frames",
        description="Show the baked frame wherever it still matches the pose",
        default=True,
        options=set(),
        update=changed,
    )
    drag_to_pose: BoolProperty(
        name="Drag to Pose",
        description="A drag that starts on the character poses it, instead of selecting a box",
        default=True,
        options=set(),
    )
    show_skeleton: BoolProperty(name="Skeleton", default=True, options=set())
    show_hitboxes: BoolProperty(name="Show in the Viewport", default=True, options=set())
    show_warnings: BoolProperty(
        name="Warnings",
        description="Tint limbs that are far from every drawing, and mark corrected keypoints",
        default=True,
        options=set(),
    )
    onion_skins: IntProperty(
        name="Onion Skins",
        description="On each side of this frame",
        min=0,
        max=4,
        options=set(),
        update=changed,
    )
    onion_step: IntProperty(
        name="Step", description="Frames between onion skins", default=2, min=1, options=set(), update=changed
    )


CLASSES = (
    Named,
    Keypoint,
    Look,
    SwitchLook,
    HitboxSettings,
    Clip,
    BakeRecord,
    SheetOptions,
    CharacterSettings,
)


def register() -> None:
    bpy.types.Object.charactergan = PointerProperty(type=CharacterSettings)
    bpy.types.TimelineMarker.charactergan_tag = StringProperty()


def unregister() -> None:
    del bpy.types.Object.charactergan
    del bpy.types.TimelineMarker.charactergan_tag
