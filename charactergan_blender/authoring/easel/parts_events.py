"""What the mouse and the keys do in the Parts view."""

from bpy.types import Event

from charactergan.core.pose import Points

from ..desk import Desk
from .arrangement import Arrangement, Placing, interface_scale
from .parts_view import RADIUS, PartsView
from .state import Easel

CANCELLING = ("ESC", "RIGHTMOUSE", "WINDOW_DEACTIVATE")
KEYS = ("E", "UP_ARROW", "DOWN_ARROW", "LEFT_ARROW", "RIGHT_ARROW")


def press(
    easel: Easel, view: PartsView, desk: Desk, arrangement: Arrangement, spot: Points, event: Event
) -> None:
    for name, box in arrangement.thumbnails.items():
        if box.holds(spot):
            desk.turn_to(name)
    for label, box in view.rows(desk, arrangement).items():
        if box.holds(spot):
            view.label, view.dragged_to, view.chaining = label, label, False
    placing = easel.placing(arrangement, desk)
    if placing and view.label and arrangement.stage.holds(spot):
        at = complex(*placing.to_drawing(spot))
        if event.shift and not view.chaining:
            view.pick(at, easel.cut_outs.by_name[desk.drawing].canvas)
        else:
            view.stroke, view.erasing = [at], event.ctrl or event.oskey


def go_on_brushing(view: PartsView, desk: Desk, placing: Placing, spot: Points, event: Event) -> None:
    radius = RADIUS * interface_scale() / placing.scale
    view.extend_stroke(complex(*placing.to_drawing(spot)), radius)
    if event.type in CANCELLING:
        view.stroke = None
    elif (event.type, event.value) == ("LEFTMOUSE", "RELEASE") and view.chaining:
        path, view.stroke = view.stroke or [], None
        view.lay_chain(path, desk)
    elif (event.type, event.value) == ("LEFTMOUSE", "RELEASE"):
        spots, view.stroke = view.brushed(desk, radius), None
        desk.change_parts(desk.parts.with_spots(spots, desk.skeleton))


def go_on_dragging(view: PartsView, desk: Desk, arrangement: Arrangement, spot: Points, event: Event) -> None:
    rows = view.rows(desk, arrangement)
    view.dragged_to = other = min(rows, key=lambda label: abs(rows[label].middle[1] - spot[1]))
    if event.type in CANCELLING:
        view.dragged_to = ""
    elif (event.type, event.value) == ("LEFTMOUSE", "RELEASE"):
        view.dragged_to = ""
        if other != view.label:
            view.move_past(other, desk)


def key(view: PartsView, desk: Desk, kind: str) -> None:
    if kind == "E":
        view.exploded = not view.exploded
    elif kind in ("LEFT_ARROW", "RIGHT_ARROW"):
        desk.turn_to(_next(list(desk.labels.poses), desk.drawing, kind == "RIGHT_ARROW"))
    elif kind in KEYS and view.label in (labels := list(view.parts(desk))):
        view.label = _next(labels, view.label, kind == "DOWN_ARROW")
        view.chaining = False


def _next(names: list[str], name: str, forward: bool) -> str:
    return names[(names.index(name) + (1 if forward else -1)) % len(names)]
