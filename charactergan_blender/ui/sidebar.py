"""The one sidebar tab, whose panels are the steps of the job in order."""

import textwrap
from enum import IntEnum, auto

import blf
import bpy
from bpy.types import Panel, UILayout

MARGINS, ICON_WIDTH = 62, 20  # in pixels, at an interface scale of 1


class Step(IntEnum):
    """A panel's `bl_order`."""

    SET_UP = auto()
    IMPORT = auto()
    SKELETON = auto()
    LABEL = auto()
    TRAIN = auto()
    ANIMATE = auto()
    FIX_A_FRAME = auto()
    BAKE = auto()


class AnimatePart(IntEnum):
    """The `bl_order` within Animate: the body, then what goes on it, then the result."""

    MOVES = auto()
    POSES = auto()
    CAPTURE = auto()
    KEYPOINTS = auto()
    SWITCHES = auto()
    SPEECH = auto()
    FOLLOW_THROUGH = auto()
    HITBOXES = auto()
    CLIPS = auto()
    PICTURE = auto()


class SidebarPanel(Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "CharacterGAN"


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
