"""Drawing the Parts view's own pictures, spots and list."""

import time
from itertools import pairwise

import numpy as np

from charactergan.core.pose import Points
from charactergan.parts.preview import part_colour

from ..desk import Desk
from . import brush
from .arrangement import Arrangement, Box, Placing, interface_scale
from .cut_outs import CutOut
from .parts_view import RADIUS, PartsView

FRAME_SECONDS = 0.1
INK, GREY, WHITE, CHOSEN = (0.02, 0.02, 0.02), (0.72, 0.72, 0.72), (1, 1, 1), (0.28, 0.45, 0.7)
KEYS = "Ctrl drag: erase     Shift click: pick a part     E: exploded view     Ctrl Z: undo     Esc: close"


def prompt(view: PartsView, desk: Desk) -> tuple[str, str]:
    name = view.parts(desk).get(view.label, ("",))[0]
    if view.problem or not name:
        return ("The parts cannot be shown", view.problem) if view.problem else ("Cutting into parts...", "")
    if view.chaining:
        return (
            f"Drag along {name}",
            "From where it hangs on the body to its tip. It gets three keypoints to bend on.",
        )
    advice = (
        "Pink is paint that no drawing shows." if view.exploded else "Train when every limb swings cleanly."
    )
    return f"Brush over what belongs to {name}", "Cutting again..." if view.waiting else advice


def paint_drawing(view: PartsView, desk: Desk, cut_out: CutOut, placing: Placing) -> None:
    shown = view.shown
    brush.picture(
        shown.tinted if shown and shown.drawing == desk.drawing else cut_out, placing.box_of(cut_out.canvas)
    )
    by_label: dict[str, list[complex]] = {}
    for spot in view.brushed(desk, RADIUS * interface_scale() / placing.scale):
        if spot.drawing == desk.drawing:
            by_label.setdefault(spot.label, []).append(spot.at)
    for label, places in by_label.items():
        spots = list(placing.to_screen([(at.real, at.imag) for at in places]))
        brush.dots(spots, 8, INK)
        brush.dots(spots, 6, part_colour(view.number(label, desk)))
    if view.chaining and view.stroke:
        _paint_line(placing.to_screen([(at.real, at.imag) for at in view.stroke]))


def _paint_line(spots: Points) -> None:
    brush.lines(list(pairwise(spots)), 5, INK)
    brush.lines(list(pairwise(spots)), 3, WHITE)


def paint_sides(view: PartsView, desk: Desk, arrangement: Arrangement) -> None:
    unit, column = interface_scale(), arrangement.example
    if (shown := view.shown) and shown.drawing == desk.drawing:
        frame = shown.swing[int(time.monotonic() / FRAME_SECONDS) % len(shown.swing)]
        picture = shown.exploded if view.exploded else frame
        brush.picture(
            picture, Placing.fitting(picture.canvas, arrangement.beside).box_of(picture.canvas), small=True
        )
    brush.words(
        "Front to back; drag to order",
        np.array([column.middle[0], column.top - 10 * unit]),
        12,
        GREY,
        column.size[0],
    )
    parts = view.parts(desk)
    for label, box in view.rows(desk, arrangement).items():
        name, number = parts[label]
        if label == view.label:
            brush.fill(box, CHOSEN)
        elif label == view.dragged_to:
            edge = box.top if list(parts).index(label) < list(parts).index(view.label) else box.bottom
            brush.fill(Box(box.left, edge - unit, box.right, edge + unit), WHITE)
        brush.dots([np.array([box.left + 12 * unit, box.middle[1]])], 12, part_colour(number))
        room = Box(box.left + 24 * unit, box.bottom, box.right, box.top)
        brush.words(name, room.middle, 12, WHITE, room.size[0])
