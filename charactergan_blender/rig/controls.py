"""The parts of a character's rig. Bones are known by a role that they store, so any can be renamed."""

from collections.abc import Container
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from bpy.types import Constraint, Object, PoseBone

from ..scene.characters import Character
from ..scene.properties import Keypoint

Control: TypeAlias = Object | PoseBone

ROLE = "charactergan_role"  # a bone's custom property


class Role(StrEnum):
    """A keypoint's bone has none, nor has any bone in a file from before 0.3."""

    ROOT = "root"
    BASE = "base"  # the root without its scale, since IK is only exact in a space that is not squashed
    TRUNK = "trunk"  # the hips or the chest
    UPPER = "upper"  # a thigh or an upper arm that starts at a keypoint of the trunk
    HANDLE = "handle"
    PIVOT = "pivot"  # a heel or toe to roll over
    TARGET = "target"  # where the handle and the pivots put the ankle
    POLE = "pole"
    BEND = "bend"
    SHOWN = "shown"  # where a control is seen, squash included


POSED_ROLES = (Role.ROOT, Role.TRUNK, Role.UPPER, Role.HANDLE, Role.PIVOT)


@dataclass(frozen=True)
class IkLimb:
    middle: PoseBone  # the knee's or elbow's
    rule: Constraint  # its influence is the limb's switch

    @property
    def name(self) -> str:
        return (self.end or self.middle).name

    @property
    def target(self) -> PoseBone:
        return self.middle.id_data.pose.bones[self.rule.subtarget]

    @property
    def handle(self) -> PoseBone:
        above = (bone for bone in self.target.parent_recursive if role_of(bone) == Role.HANDLE)
        return next(above, self.target)

    @property
    def end(self) -> PoseBone | None:
        return joined_child(self.middle)

    @property
    def is_leg(self) -> bool:
        return role_of(self.target) == Role.TARGET

    @property
    def fk_bones(self) -> list[PoseBone]:
        return [bone for bone in (self.middle.parent, self.middle, self.end) if bone]


def role_of(bone: PoseBone) -> str:
    return bone.bone.get(ROLE, "")


def bone_with(role: Role, armature: Object) -> PoseBone | None:
    found = next((bone for bone in armature.data.bones if bone.get(ROLE) == role), None)
    return armature.pose.bones[found.name] if found else None


def joined_child(bone: PoseBone) -> PoseBone | None:
    """The one that starts where this bone ends."""
    joined = (c for c in bone.bone.children if (c.head_local - bone.bone.tail_local).length < 1e-5)
    return next((bone.id_data.pose.bones[child.name] for child in joined), None)


def ik_limbs(armature: Object) -> list[IkLimb]:
    bones = armature.pose.bones
    return [
        IkLimb(bone, rule)
        for bone in bones
        for rule in bone.constraints
        if rule.type == "IK" and rule.target == armature and rule.subtarget in bones
    ]


def is_attached(keypoint: Keypoint | None, present: Container[Object] = ()) -> bool:
    """`present` are objects known to be in a collection, which is slow to ask of each."""
    if keypoint is None or (target := keypoint.target) is None:
        return False
    # Deleting an object that we point to only takes it out of the scene.
    if target not in present and not target.users_collection:
        return False
    return not follows_bone(keypoint) or keypoint.bone in keypoint.target.data.bones


def follows_bone(keypoint: Keypoint) -> bool:
    return keypoint.target.type == "ARMATURE" and bool(keypoint.bone)


def control_of(keypoint: Keypoint) -> Control:
    return keypoint.target.pose.bones[keypoint.bone] if follows_bone(keypoint) else keypoint.target


def is_own(keypoint: Keypoint, character: Character) -> bool:
    """Of anything but our own empty or bone, only the position counts."""
    if follows_bone(keypoint):
        return keypoint.target == character.settings.armature and keypoint.end == "HEAD"
    return keypoint.target == keypoint.empty


def turnable_ends(character: Character) -> dict[int, Control]:
    """By keypoint, the controls whose rotation and scale turn and scale a hand, a foot or a head."""
    skeleton, keypoints = character.info.skeleton, character.settings.keypoints
    ends = ((index, keypoints[label]) for index, label in enumerate(skeleton.keypoints))
    controls = {k: control_of(end) for k, end in ends if skeleton.is_end(k) and is_own(end, character)}
    if len(skeleton.keypoints) == 2:  # the first one's rotation swings the other
        controls.pop(0, None)
    return {index: control for index, control in controls.items() if control.parent}


def root_of(character: Character) -> Control | None:
    """Its scale squashes the whole character."""
    settings = character.settings
    return bone_with(Role.ROOT, settings.armature) if settings.armature else settings.root


def controls_of(character: Character) -> list[Control]:
    """All that a pose sets and Key Pose keys."""
    controls = [control_of(keypoint) for keypoint in character.settings.keypoints if is_attached(keypoint)]
    for armature in {control.id_data for control in controls if isinstance(control, PoseBone)}:
        controls += [bone for bone in armature.pose.bones if role_of(bone) in POSED_ROLES]
        controls += [limb.handle for limb in ik_limbs(armature)]
    return [control for control in dict.fromkeys([*controls, root_of(character)]) if control]


def animated_objects(character: Character) -> list[Object]:
    """Those whose actions hold the controls' keyframes."""
    settings = character.settings
    found = [keypoint.target for keypoint in settings.keypoints] + [settings.armature or settings.root]
    return [target for target in dict.fromkeys(found) if target]
