"""Posing by dragging the character itself in the viewport, with empties or bones and in any mode."""

from typing import ClassVar

import numpy as np
from bpy.props import FloatVectorProperty, StringProperty
from bpy.types import Context, Event, Gizmo, GizmoGroup, KeyConfig, KeyMap
from bpy_extras.view3d_utils import region_2d_to_origin_3d, region_2d_to_vector_3d
from mathutils import Vector
from mathutils.geometry import intersect_line_plane

from charactergan.core.canvas import Canvas
from charactergan.core.plane import as_complex
from charactergan.core.pose import Pose
from charactergan.rendering.frame import Frame

from ..animate.operators import CharacterOperator
from ..preview import live, watch
from ..rig.anatomy import anatomy_of
from ..rig.channels import current_values
from ..rig.controls import control_of, ik_limbs
from ..rig.dragging import dragged
from ..rig.follow_channels import own_motion
from ..rig.posing import apply_body, key_pose
from ..rig.reading import PoseReader
from ..scene.characters import Character, active_character, all_characters, selected_character
from ..scene.handlers import unwatched
from ..scene.selection import select_only
from ..scene.space import FRONT, to_pixels
from .operators import auto_key_frame

REACH = 0.1  # of the character's size: how far from a bone the pointer takes hold of it, off the art
ALONG = 0.3  # from this share of a bone on, it is the keypoint at its far end that is dragged
LEAVING = {"RIGHTMOUSE", "ESC"}


def point_under(context: Context, character: Character, pointer: tuple[float, float]) -> complex | None:
    """In the drawings' pixels. None if the plane is seen edge on."""
    view, inward = (
        (context.region, context.region_data, pointer),
        character.plane.matrix_world.inverted_safe(),
    )
    eye = region_2d_to_origin_3d(*view)
    place = intersect_line_plane(
        inward @ eye, inward @ (eye + region_2d_to_vector_3d(*view)), Vector(), FRONT
    )
    return None if place is None else complex(*to_pixels(character.plane, [place])[0])


def is_on_the_art(frame: Frame | None, point: complex) -> bool:
    """False too while a baked frame or a draft is shown."""
    return frame is not None and bool(frame.on(Canvas(int(point.real), int(point.imag), 1, 1))[0, 0, 3])


def keypoint_at(character: Character, pose: Pose, point: complex) -> tuple[float, int] | None:
    """The one to drag from there, with the distance to its bone as a share of the character's size."""
    anatomy, points = anatomy_of(character.info), as_complex(pose.points)
    found = []
    for keypoint, parent in anatomy.parents.items():
        start = points[keypoint if parent is None or pose.hidden[parent] else parent]
        if not pose.hidden[keypoint]:
            bone = points[keypoint] - start
            along = np.clip(((point - start) / bone).real, 0, 1) if bone else 1
            nearest = keypoint if along > ALONG or parent is None else parent
            distance = abs(start + along * bone - point)
            # Near a keypoint, its own distance counts, so that a bone passing by does not take the drag.
            found.append(((distance + abs(points[nearest] - point) / 3) / anatomy.size, distance, nearest))
    reach = np.inf if is_on_the_art(live.shown_frame(character), point) else REACH * anatomy.size
    reached = [(rank, nearest) for rank, distance, nearest in found if distance < reach]
    return min(reached, default=None)


def held_keypoints(character: Character) -> list[int]:
    """The hands and feet whose limbs use IK."""
    armature, keypoints = character.settings.armature, character.settings.keypoints
    held = [limb.end for limb in ik_limbs(armature) if limb.rule.influence > 0.5] if armature else []
    labels = character.info.skeleton.keypoints
    return [index for index, label in enumerate(labels) if control_of(keypoints[label]) in held]


class DragKeypoint(CharacterOperator):
    """Drag to pose. A hand or foot bends its limb, the hips crouch or lift, and anything else swings"""

    bl_idname = "charactergan.drag"
    bl_label = "Drag"
    bl_options: ClassVar = {"UNDO", "BLOCKING"}

    keypoint: StringProperty(name="Keypoint")
    shift: FloatVectorProperty(name="Shift", description="In the drawings' pixels, right and down", size=2)
    character: StringProperty(name="Character", description="If not the active one", options={"SKIP_SAVE"})

    def act(self, context: Context) -> None:
        self._begin(context, character := active_character(context, self.character))
        self._move(character)
        self._key(context, character)

    def invoke(self, context: Context, event: Event) -> set[str]:
        character = active_character(context, self.character)
        if character != selected_character(context):  # or Key Pose would key another
            select_only(context, character.plane)
        pressed = event.mouse_prev_press_x - context.region.x, event.mouse_prev_press_y - context.region.y
        self._from = point_under(context, character, pressed)
        # A quick pointer has already left the keypoint that it pressed on.
        pose = live.view_of(character).pose
        if pose and self._from is not None and (near := keypoint_at(character, pose, self._from)):
            self.keypoint = character.info.skeleton.keypoints[near[1]]
        self._begin(context, character)
        context.window_manager.modal_handler_add(self)
        context.window.cursor_modal_set("SCROLL_XY")
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        character, point = active_character(context, self.character), None
        if event.type == "MOUSEMOVE":
            point = point_under(context, character, (event.mouse_region_x, event.mouse_region_y))
        if point is not None and self._from is not None:
            self.shift = (point - self._from).real, (point - self._from).imag
            self._move(character)
        elif event.type in LEAVING:
            self._restore()
            context.window.cursor_modal_restore()
            watch.refresh(context)
            return {"CANCELLED"}
        elif event.type == "LEFTMOUSE" and event.value == "RELEASE":
            context.window.cursor_modal_restore()
            self._key(context, character)
            return {"FINISHED"}
        return {"RUNNING_MODAL"}

    def _begin(self, context: Context, character: Character) -> None:
        self._index, self._values = character.info.skeleton.index_of(self.keypoint), current_values(character)
        with own_motion(character):
            self._pose = PoseReader(character).read_body(context.evaluated_depsgraph_get())
        self._held = held_keypoints(character)

    def _restore(self) -> None:
        for channel, (value,) in self._values.items():
            channel.set(value)

    def _move(self, character: Character) -> None:
        pose = dragged(anatomy_of(character.info), self._pose, self._index, tuple(self.shift), self._held)
        with unwatched(), own_motion(character):
            apply_body(character, pose)
        character.plane.update_tag(refresh={"OBJECT"})

    def _key(self, context: Context, character: Character) -> None:
        if (frame := auto_key_frame(context)) is not None:
            key_pose(character, frame)


class Grip(Gizmo):
    """Takes a drag that starts on a character. A click passes through it, and selects as usual."""

    bl_idname = "CHARACTERGAN_GT_grip"

    def draw(self, context: Context) -> None:
        """The overlay draws the keypoints."""

    def test_select(self, context: Context, location: tuple[int, int]) -> int:
        found = []
        for character in all_characters(context.scene):
            pose = (view := live.views.get(character.uid)) and view.pose
            if pose and character.settings.drag_to_pose and character.plane.visible_get():
                point = point_under(context, character, location)
                if point is not None and (near := keypoint_at(character, pose, point)):
                    found.append((near[0], character.name, character.info.skeleton.keypoints[near[1]]))
        if not found:
            return -1
        drag = self.target_set_operator(DragKeypoint.bl_idname)
        _, drag.character, drag.keypoint = min(found)
        return 0


class Grips(GizmoGroup):
    bl_idname = "CHARACTERGAN_GGT_grips"
    bl_label = "Drag to Pose"
    bl_space_type, bl_region_type = "VIEW_3D", "WINDOW"
    bl_options: ClassVar = {"PERSISTENT"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        """Only with a selection tool, so that the other tools keep their drags."""
        if not live.views or context.mode not in ("OBJECT", "POSE"):
            return False
        tool = context.workspace.tools.from_space_view3d_mode(context.mode)
        return tool is None or tool.idname in ("builtin.select", "builtin.select_box")

    @classmethod
    def setup_keymap(cls, keyconfig: KeyConfig) -> KeyMap:
        keymap = keyconfig.keymaps.new(cls.bl_label, space_type=cls.bl_space_type)
        keymap.keymap_items.new("gizmogroup.gizmo_tweak", "LEFTMOUSE", "CLICK_DRAG")
        return keymap

    def setup(self, context: Context) -> None:
        self.gizmos.new(Grip.bl_idname).use_tooltip = False


CLASSES = (DragKeypoint, Grip, Grips)
