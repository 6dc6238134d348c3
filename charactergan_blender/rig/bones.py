"""Making the armature's bones: first in edit mode, and then their settings as controls."""

from dataclasses import dataclass, field

import bpy
from bpy.types import EditBone, Object, PoseBone
from mathutils import Vector

from ..scene.space import FRONT
from .controls import ROLE, Role, bone_with, role_of
from .layer_colours import Colour
from .shapes import shape

UP = Vector((0, 0, 1))
BODY, BODY_COLOUR = "Body", (0.9, 0.9, 0.9)
SELECTED, ACTIVE = (0.2, 0.9, 1.0), (0.6, 1.0, 1.0)
MECHANISM = "Mechanism"  # the bone collection of those that are never touched


@dataclass(frozen=True)
class Style:
    collection: str
    colour: Colour
    shape: str
    size: float = 0  # 0 takes the bone's length


@dataclass
class NewBones:
    armature: Object
    _controls: dict[str, tuple[Style, str]] = field(default_factory=dict)  # with the bone that it is shown at
    _hidden: list[str] = field(default_factory=list)

    def add(
        self,
        name: str,
        head: Vector,
        tail: Vector,
        parent: EditBone | None,
        role: str = "",
        scaled: bool = False,
    ) -> EditBone:
        """Blender shortens a long name, and numbers one that is taken."""
        bone = self.armature.data.edit_bones.new(name)
        bone.head, bone.tail, bone.parent = head, tail, parent
        bone.inherit_scale = "FULL" if scaled else "NONE"
        bone.align_roll(FRONT)
        if role:
            bone[ROLE] = str(role)
        self._hidden.append(bone.name)
        return bone

    def show(self, bone: EditBone, style: Style) -> None:
        """Make it a control. Its outline is drawn on a bone that the root's squash reaches."""
        root = next((other for other in self.armature.data.edit_bones if other.get(ROLE) == Role.ROOT), bone)
        shown = bone
        if root != bone:
            shown = self.add(f"Shown {bone.name}", bone.head, bone.tail, root, Role.SHOWN, scaled=True)
        self._hidden.remove(bone.name)
        self._controls[bone.name] = style, shown.name

    def finish(self) -> None:
        """Once edit mode is left."""
        bones = self.armature.pose.bones
        for name in (*self._hidden, *self._controls):
            bone = bones[name]
            bone.rotation_mode, bone.lock_ik_x, bone.lock_ik_y = "XYZ", True, True
            bone.lock_location = bone.lock_scale = (False, False, True)
            bone.lock_rotation = (True, True, False)
            bone.bone.use_deform = not role_of(bone)
        for name in self._hidden:
            self._collection(MECHANISM).assign(bones[name])
        self._collection(MECHANISM).is_visible = False
        for name, (style, shown) in self._controls.items():
            bone = bones[name]
            self._collection(style.collection).assign(bone)
            bone.bone.color.palette, bone.bone.show_wire, colours = "CUSTOM", True, bone.bone.color.custom
            colours.normal, colours.select, colours.active = style.colour, SELECTED, ACTIVE
            bone.custom_shape, bone.use_custom_shape_bone_size = shape(style.shape), not style.size
            bone.custom_shape_scale_xyz, bone.custom_shape_wire_width = (style.size or 1,) * 3, 2
            if shown != name:
                bone.custom_shape_transform = self._following(bones[shown], bone)

    def _following(self, shown: PoseBone, bone: PoseBone) -> PoseBone:
        """It is to the root what `bone` is to the root without its scale."""
        base = bone_with(Role.BASE, self.armature)
        assert base
        within, squash = (shown.constraints.new("COPY_TRANSFORMS") for _ in range(2))
        for rule, followed in ((within, bone), (squash, shown.parent)):
            rule.target, rule.subtarget = self.armature, followed.name
            rule.owner_space = rule.target_space = "POSE"
        within.target_space, within.space_object, within.space_subtarget = "CUSTOM", self.armature, base.name
        squash.mix_mode = "BEFORE_FULL"
        return shown

    def _collection(self, name: str) -> bpy.types.BoneCollection:
        collections = self.armature.data.collections
        return collections.get(name) or collections.new(name)
