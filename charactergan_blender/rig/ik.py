"""Inverse kinematics for an arm or a leg, out of Blender's own constraints and drivers."""

import math
from dataclasses import dataclass

from bpy.types import Constraint, EditBone, FCurve, Object, PoseBone
from mathutils import Vector

from ..scene.characters import Character
from ..scene.space import FRONT, PIXELS_PER_UNIT
from .anatomy import TwoBones, anatomy_of
from .bones import BODY, BODY_COLOUR, UP, NewBones, Style
from .channels import Channel
from .controls import IkLimb, Role

COLOUR = (1.0, 0.2, 0.15)
LEAST_BEND = math.radians(0.1)  # from any straighter, Blender's IK does not find the bend
HEEL = 0.35  # how far it lies behind the ankle, as a share of the foot's length
POLE_DISTANCE = 40  # in sizes of the character: so far that it stays in front of a hip that is moved


@dataclass(frozen=True)
class IkBones:
    """By name, since edit bones are gone once edit mode is left."""

    middle: str
    end: str
    target: str
    pole: str
    bend: str
    clockwise: bool  # the way that it bends by nature, as the character stands at rest


def add_ik_bones(
    new: NewBones, character: Character, limb: TwoBones, made: dict[int, EditBone], base: EditBone
) -> IkBones:
    anatomy = anatomy_of(character.info)
    start, middle, end = made[limb.start], made[limb.middle], made[limb.end]
    size, collection = anatomy.size / PIXELS_PER_UNIT, f"IK {end.name}"
    step = UP * size / 20
    if len(anatomy.children(limb.start)) > 1 or limb.start == anatomy.centre:  # the trunk's own keypoint
        middle.parent = new.add(f"To {middle.name}", start.head, middle.head, middle.parent, Role.UPPER)
        new.show(middle.parent, Style(BODY, BODY_COLOUR, "Bone"))
    far = start.head + FRONT * size * POLE_DISTANCE
    pole = new.add(f"Pole {end.name}", far, far + step, middle.parent.parent, Role.POLE)
    target = new.add(f"IK {end.name}", end.head, end.head + step, base, Role.HANDLE)
    new.show(target, Style(collection, COLOUR, "Ring", size / 17))
    if limb.is_leg:
        has_toe = bool(anatomy.children(limb.end))
        forward = (anatomy.forward or 1) * (-1 if character.info.rest.mirrored else 1)
        toe = end.tail if has_toe else end.head + Vector((forward * size / 14, 0, -size / 40))
        heel = Vector((end.head.x - HEEL * (toe.x - end.head.x), 0, min(toe.z, end.head.z)))
        for name, place in (("Heel", heel), ("Toe", toe)):
            target = new.add(f"{name} Roll {end.name}", place, place + step, target, Role.PIVOT, scaled=True)
            new.show(target, Style(collection, COLOUR, "Wedge", size / 45))
        target = new.add(f"Target {end.name}", end.head, end.tail, target, Role.TARGET, scaled=True)
    bend = new.add(f"Bend {end.name}", middle.head, middle.tail, base, Role.BEND)
    return IkBones(
        middle.name,
        end.name,
        target.name,
        pole.name,
        bend.name,
        limb.clockwise != character.info.rest.mirrored,
    )


def add_ik_rules(armature: Object, names: IkBones) -> None:
    """All of them are off until the influence of the constraint called IK is raised."""
    bones = armature.pose.bones
    middle, end = bones[names.middle], bones[names.end]
    side, rule = middle.constraints.new("COPY_ROTATION"), middle.constraints.new("IK")
    rule.target, rule.subtarget, rule.chain_count, rule.use_stretch = armature, names.target, 2, False
    # A pole in front of the picture aims the limb before it is solved, so it never bends through straight.
    rule.pole_target, rule.pole_subtarget, rule.pole_angle = armature, names.pole, math.pi / 2
    rule.influence, limb = 0, IkLimb(middle, rule)
    _keep_bent(side, bones[names.bend], limb, names.clockwise)
    followers = []
    if limb.is_leg:
        followers.append(flat := end.constraints.new("LOCKED_TRACK"))
        flat.target, flat.subtarget, flat.head_tail = armature, names.target, 1
        flat.track_axis, flat.lock_axis = "TRACK_Y", "LOCK_Z"
        limb.handle.lock_scale = (True, True, True)
        for pivot in limb.target.parent_recursive[:2]:
            pivot.lock_location = pivot.lock_scale = (True, True, True)
    else:
        followers += (
            turn := end.constraints.new("COPY_ROTATION"),
            scale := end.constraints.new("COPY_SCALE"),
        )
        turn.mix_mode, scale.use_offset = "AFTER", True
        for added in (turn, scale):
            added.target, added.subtarget = armature, names.target
            added.owner_space = added.target_space = "LOCAL"
    for follower in followers:
        follower.influence = 0
        _drive(follower.driver_add("influence"), "ik", ik=Channel(rule, "influence").path)
    show_handles(limb, False)


def show_handles(limb: IkLimb, shown: bool) -> None:
    for collection in limb.handle.bone.collections:
        collection.is_visible = shown


def _keep_bent(rule: Constraint, bend: PoseBone, limb: IkLimb, clockwise: bool) -> None:
    """IK bends a limb further to the side that FK has it on, so `bend` gives a straight one a side.

    A driver on the knee's own constraint would be a dependency cycle.
    """
    middle = limb.middle
    upper, lower = ((bone.tail_local - bone.head_local).xz for bone in (middle.parent.bone, middle.bone))
    rule.name, rule.target, rule.subtarget, rule.mix_mode = "IK Bend", bend.id_data, bend.name, "AFTER"
    rule.owner_space = rule.target_space = "LOCAL"
    angle, least = f"sin(turn + {lower.angle_signed(upper):.7f})", -LEAST_BEND if clockwise else LEAST_BEND
    _drive(
        bend.driver_add("rotation_euler", 2),
        f"ik * (facing * {least:.7f} - {angle}) * (abs({angle}) < {LEAST_BEND:.7f})",
        ik=Channel(limb.rule, "influence").path,
        facing=limb.handle.path_from_id("scale") + "[0]",
        turn=middle.path_from_id("rotation_euler") + "[2]",
    )


def _drive(curve: FCurve, expression: str, **paths: str) -> None:
    """A simple expression needs no Python, so it also runs in files that are not trusted."""
    curve.keyframe_points.clear()
    for name, path in paths.items():
        variable = curve.driver.variables.new()
        variable.name, variable.targets[0].id, variable.targets[0].data_path = name, curve.id_data, path
    curve.driver.expression = expression
