"""The one sidebar tab, which shows one step of the job at a time."""

import textwrap
from dataclasses import dataclass
from enum import Enum

import blf
import bpy
from bpy.types import Context, Panel, UILayout

MARGINS, ICON_WIDTH = 62, 20  # in pixels, at an interface scale of 1


class Choice(Enum):
    def __init__(self, title: str, description: str) -> None:
        self.title, self.description = title, description


class Step(Choice):
    SET_UP = "Set Up", "Download the engine, once"
    IMPORT = "Import", "Bring in one drawing or more, or try the sample"
    LABEL = "Label", "Choose a skeleton, and put its keypoints on the drawings"
    PARTS = "Parts", "See how the character is cut into parts, mend the cut, or repaint a part"
    TRAIN = "Train", "Make the character from its drawings"
    MOVES = "Moves", "Add a ready-made walk, jump, attack and more"
    ANIMATE = "Animate", "Pose and keyframe the character yourself"
    FIX = "Fix", "Paint over a frame that looks wrong, or go back to an earlier version"
    EXPORT = "Export", "Write a sprite sheet or a rig, or bake frames for rendering"


class Section(Choice):
    """Of the Animate step."""

    POSE = "Pose", "The armature, FK and IK, and the poses of the drawings"
    CLIPS = "Clips", "Named frame ranges, loops and timing"
    KEYPOINTS = "States", "Each keypoint's state and layer"
    SWITCHES = "Props", "Faces, props and drawn frames"
    SPEECH = "Speech", "Lip sync and blinks"
    FOLLOW_THROUGH = "Springs", "Follow-through of tails, capes and hair"
    CAPTURE = "Capture", "Motion from a BVH file, an armature, a video or a mesh"
    HITBOXES = "Hitboxes", "Collision shapes for a game"
    PICTURE = "Picture", "Keep Connected, Refine, onion skins and other overlays"


@dataclass
class Shown:
    """Not in the .blend, or undo would turn the sidebar back too."""

    step: Step | None = None  # until the sidebar is first drawn
    section: Section = Section.POSE


shown = Shown()


def show_step(step: Step) -> None:
    shown.step = step
    redraw("UI")


class SidebarPanel(Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "CharacterGAN"


class StepPanel(SidebarPanel):
    bl_order = 1  # below the steps' buttons
    step: Step  # as a ClassVar, typing's cache would keep bpy alive, and the bpy module would hang at exit

    @classmethod
    def poll(cls, context: Context) -> bool:
        return shown.step == cls.step


def draw_choices(layout: UILayout, operator: str, choices: type[Choice], chosen: Choice | None) -> None:
    grid = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
    for choice in choices:
        grid.operator(operator, text=choice.title, depress=choice == chosen).choice = choice.name


def draw_way_to(layout: UILayout, step: Step, text: str) -> None:
    layout.operator("charactergan.show_step", text=text, icon="FORWARD").choice = step.name


def paragraph(layout: UILayout, text: str, icon: str = "NONE") -> None:
    """A label that wraps to the sidebar's width instead of being cut off."""
    preferences = bpy.context.preferences
    room = bpy.context.region.width / preferences.system.ui_scale - MARGINS - ICON_WIDTH * (icon != "NONE")
    blf.size(0, preferences.ui_styles[0].widget.points)
    letters = int(1.2 * len(text) * room / max(blf.dimensions(0, text)[0], 1))
    while letters > 8 and any(blf.dimensions(0, line)[0] > room for line in textwrap.wrap(text, letters)):
        letters -= 1
    column = layout.column(align=True)
    column.scale_y = 0.8
    for line in textwrap.wrap(text, max(letters, 8)):
        column.label(text=line, icon=icon)
        icon = "NONE" if icon == "NONE" else "BLANK1"


def redraw(region_type: str | None = None) -> None:
    """Redraw the 3D views, or only their regions of one type."""
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                for region in area.regions:
                    if region_type in (None, region.type):
                        region.tag_redraw()
