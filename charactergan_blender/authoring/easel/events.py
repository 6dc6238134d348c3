"""What the mouse and the keys do on the easel."""

from collections.abc import Callable

import bpy
import numpy as np
from bpy.types import Area, Event

from charactergan.core.pose import Points

from ..desk import Desk
from . import parts_events
from .arrangement import Arrangement, Placing, interface_scale, main_region
from .state import Easel, Grip

REACH, DRAG = 12, 3  # pixels at an interface scale of 1
ZOOM_STEP = 1.25
EDGE = 5  # left to Blender, so that the sidebar and the area can still be resized

operators = bpy.ops.charactergan
KEYS: dict[str, Callable[[], object]] = {
    "ESC": lambda: operators.toggle_easel(),
    "LEFT_ARROW": lambda: operators.show_drawing(step=-1),
    "RIGHT_ARROW": lambda: operators.show_drawing(step=1),
}
LABEL_KEYS: dict[str, Callable[[], object]] = {
    "RET": lambda: operators.accept_drawing(),
    "NUMPAD_ENTER": lambda: operators.accept_drawing(),
    "X": lambda: operators.swap_sides(),
    "M": lambda: operators.toggle_markers(),
    "H": lambda: operators.hide_keypoint(),
}


def handle(easel: Easel, desk: Desk, area: Area, event: Event) -> bool:
    """Returns whether the event is used up. Most are, or they would edit the scene behind the easel."""
    region, arrangement = main_region(area), easel.arrangement(area, desk)
    spot = np.array([event.mouse_x - region.x, event.mouse_y - region.y], float)
    pressed, command = event.value == "PRESS", event.ctrl or event.oskey
    placing = easel.placing(arrangement, desk)
    if placing and easel.parts and easel.parts.stroke:
        parts_events.go_on_brushing(easel.parts, desk, placing, spot, event)
    elif easel.parts and easel.parts.dragged_to:
        parts_events.go_on_dragging(easel.parts, desk, arrangement, spot, event)
    elif placing and easel.is_dragging:
        _go_on_dragging(easel, desk, placing, spot, event)
    elif pressed and command and event.type == "Z":  # wherever the pointer is: it has just been on a button
        operators.undo_labels(redo=event.shift)
    elif not arrangement.whole.grown(-EDGE).holds(spot) or _is_blenders(event):
        return False
    elif pressed and easel.parts and event.type == "LEFTMOUSE":
        parts_events.press(easel, easel.parts, desk, arrangement, spot, event)
    elif pressed and easel.parts and event.type in (*parts_events.KEYS, *LABEL_KEYS):
        parts_events.key(easel.parts, desk, event.type)
    elif pressed and event.type == "LEFTMOUSE":
        _press(easel, desk, arrangement, spot)
    elif pressed and event.type in KEYS:
        KEYS[event.type]()
    elif pressed and event.type in LABEL_KEYS and desk.skeleton.keypoints and not event.is_repeat:
        LABEL_KEYS[event.type]()
    elif pressed and event.type in ("UP_ARROW", "DOWN_ARROW") and desk.skeleton.keypoints:
        step = 1 if event.type == "DOWN_ARROW" else -1
        desk.keypoint = (desk.keypoint + step) % len(desk.skeleton.keypoints)
    elif placing:
        _navigate(easel, placing, spot, event)
    return True


def _is_blenders(event: Event) -> bool:
    if event.type in ("S", "O", "Q"):
        return event.ctrl or event.oskey
    return event.type in ("N", "MOUSEMOVE", "INBETWEEN_MOUSEMOVE", "WINDOW_DEACTIVATE", "NONE")


def _press(easel: Easel, desk: Desk, arrangement: Arrangement, spot: Points) -> None:
    for name, box in arrangement.thumbnails.items():
        if box.holds(spot):
            operators.show_drawing(drawing=name)
    placing = easel.placing(arrangement, desk)
    if placing and arrangement.stage.holds(spot) and desk.skeleton.keypoints:
        distances = np.hypot(*(placing.to_screen(desk.pose.points) - spot).T) / interface_scale()
        distances[desk.keypoint] -= DRAG  # of two on one spot, the selected one is meant
        near = np.flatnonzero(distances < REACH)
        easel.grip = Grip(spot, spot, int(near[distances[near].argmin()]) if len(near) else None)


def _go_on_dragging(easel: Easel, desk: Desk, placing: Placing, spot: Points, event: Event) -> None:
    released = event.value == "RELEASE" and event.type in ("LEFTMOUSE", "MIDDLEMOUSE", "RIGHTMOUSE")
    if easel.panning_from is not None:
        easel.zoomed = placing.moved(spot - easel.panning_from)
        easel.panning_from = None if released else spot
    elif event.type in ("ESC", "RIGHTMOUSE", "WINDOW_DEACTIVATE"):
        easel.grip = None
    elif grip := easel.grip:
        grip.spot = spot
        grip.dragged |= bool(np.hypot(*(spot - grip.start)) > DRAG * interface_scale())
        if released:
            held, easel.grip = easel.held(desk, placing), None
            if held:
                keypoint, (x, y) = held
                operators.place_keypoint(keypoint=desk.skeleton.keypoints[keypoint], x=x, y=y)
            elif grip.under is not None:
                desk.keypoint = grip.under


def _navigate(easel: Easel, placing: Placing, spot: Points, event: Event) -> None:
    moved = np.array([event.mouse_x - event.mouse_prev_x, event.mouse_y - event.mouse_prev_y], float)
    match event.type:
        case "WHEELUPMOUSE" | "NUMPAD_PLUS" | "EQUAL" if event.value == "PRESS":
            easel.zoomed = placing.zoomed(ZOOM_STEP, spot)
        case "WHEELDOWNMOUSE" | "NUMPAD_MINUS" | "MINUS" if event.value == "PRESS":
            easel.zoomed = placing.zoomed(1 / ZOOM_STEP, spot)
        case "TRACKPADZOOM":
            easel.zoomed = placing.zoomed(1.01 ** moved[0], spot)
        case "TRACKPADPAN":
            easel.zoomed = placing.moved(moved)
        case "MIDDLEMOUSE" | "RIGHTMOUSE" if event.value == "PRESS":
            easel.panning_from = spot
        case "HOME":
            easel.zoomed = None
