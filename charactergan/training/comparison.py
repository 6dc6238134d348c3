"""A contact sheet to judge by eye what the figures miss."""

from collections.abc import Sequence

import numpy as np

from charactergan.core.alpha import on_backdrop
from charactergan.core.canvas import Pixels, union
from charactergan.core.masks import box_of
from charactergan.training.metrics import on_white

LEAST_HEIGHT = 400
DARK_GREY = 51


def comparison_sheet(pairs: Sequence[tuple[Pixels, Pixels]]) -> Pixels:
    """A column for each true picture and ours: the true one, ours, ours on dark grey, and the difference."""
    inked = [[box_of(on_white(p).min(2) < 0.9) for p in pair] for pair in pairs]
    boxes = [union(both) for both in inked]
    rows = union(boxes)
    columns = []
    for (true, ours), box in zip(pairs, boxes, strict=True):
        dark = on_backdrop(ours, DARK_GREY) / 255
        views = on_white(true), on_white(ours), dark, 1 - np.abs(on_white(true) - on_white(ours))
        columns.append(
            np.vstack([view[rows.top : rows.bottom, max(box.left - 4, 0) : box.right + 4] for view in views])
        )
    zoom = max(LEAST_HEIGHT // max(rows.height, 1), 1)
    sheet = (np.hstack(columns).clip(0, 1) * 255).round().astype(np.uint8).repeat(zoom, 0).repeat(zoom, 1)
    return np.pad(sheet, ((0, 0), (0, 0), (0, 1)), constant_values=255)
