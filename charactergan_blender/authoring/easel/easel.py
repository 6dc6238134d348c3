"""Opening and closing the easel, which takes a 3D view's events for as long as it is open."""

from typing import Any, ClassVar

import bpy
from bpy.types import Area, Context, Event, Operator, SpaceView3D, Window

from ...ui.sidebar import redraw
from ...ui.tasks import USERS_ERRORS
from ..desk import desk_of
from . import brush, events, painting
from .arrangement import main_region
from .parts_painting import FRAME_SECONDS
from .parts_view import PartsView
from .state import Easel

LOOK_SECONDS = 0.2  # how soon a drawing that was painted over is shown

opened: dict[Easel, Any] = {}  # at most one, with its draw handler


def is_open() -> bool:
    """With the keypoints."""
    return bool(opened) and not parts_view()


def parts_view() -> PartsView | None:
    return next((easel.parts for easel in opened), None)


def show() -> None:
    """In the largest 3D view. Without a window there is nothing to show."""
    for easel in opened:
        easel.parts = None
    if not opened and not bpy.app.background and (views := _views()):
        window, area = max(views, key=lambda view: view[1].width * view[1].height)
        with bpy.context.temp_override(window=window, area=area, region=main_region(area)):
            bpy.ops.charactergan.toggle_easel("INVOKE_DEFAULT")


def close() -> None:
    while opened:
        SpaceView3D.draw_handler_remove(opened.popitem()[1], "WINDOW")
        brush.forget_textures()
        redraw()
    if bpy.app.timers.is_registered(_look):
        bpy.app.timers.unregister(_look)


class ToggleEasel(Operator):
    """Show the drawings as they were cut out, or go back to the scene (Esc)"""

    bl_idname = "charactergan.toggle_easel"
    bl_label = "Show Drawings"
    bl_options: ClassVar = {"INTERNAL"}

    def execute(self, context: Context) -> set[str]:
        close()
        return {"FINISHED"}

    def invoke(self, context: Context, event: Event) -> set[str]:
        if opened:
            return self.execute(context)
        self._easel = Easel(context.area.as_pointer())
        opened[self._easel] = SpaceView3D.draw_handler_add(_draw, (self._easel,), "WINDOW", "POST_PIXEL")
        bpy.app.timers.register(_look)
        context.window_manager.modal_handler_add(self)
        redraw()
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        area = _area_of(self._easel)
        if self._easel not in opened:
            return {"FINISHED", "PASS_THROUGH"}
        idle = event.type.endswith("MOUSEMOVE") and not self._easel.is_dragging
        if area is None or idle or event.type.startswith("TIMER"):
            return {"PASS_THROUGH"}
        try:
            if not events.handle(self._easel, desk_of(context.scene), area, event):
                return {"PASS_THROUGH"}
        except (*USERS_ERRORS, RuntimeError) as error:  # the latter is how a called operator reports
            self.report({"ERROR"}, str(error).removeprefix("Error: ").strip())
        area.tag_redraw()
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        if self._easel in opened:
            close()


class ToggleMarkers(Operator):
    """Hide the skeleton, all but the selected keypoint, to see the drawing under it (M)"""

    bl_idname = "charactergan.toggle_markers"
    bl_label = "Show Markers"
    bl_options: ClassVar = {"INTERNAL"}

    def execute(self, context: Context) -> set[str]:
        for easel in opened:
            easel.show_markers = not easel.show_markers
        redraw()
        return {"FINISHED"}


def _views() -> list[tuple[Window, Area]]:
    windows = bpy.context.window_manager.windows
    return [(window, area) for window in windows for area in window.screen.areas if area.type == "VIEW_3D"]


def _area_of(easel: Easel) -> Area | None:
    return next((area for _, area in _views() if area.as_pointer() == easel.area), None)


def _look() -> float | None:
    for easel in list(opened):
        try:
            if _area_of(easel):
                if easel.cut_outs.refresh(desk := desk_of(bpy.context.scene)):
                    redraw()
                if easel.parts:
                    shown = easel.parts.shown
                    easel.parts.refresh(desk)
                    redraw(
                        "WINDOW" if easel.parts.shown is shown else None
                    )  # a new cut changes the buttons too
                    return FRAME_SECONDS
                return LOOK_SECONDS
        except USERS_ERRORS:
            pass  # the panels say why
    close()
    return None


def _draw(easel: Easel) -> None:
    context = bpy.context
    if context.area.as_pointer() == easel.area:
        try:
            desk = desk_of(context.scene)
        except USERS_ERRORS:
            return  # it is about to close
        painting.paint(easel, desk, context.area)


CLASSES = (ToggleEasel, ToggleMarkers)
unregister = close
