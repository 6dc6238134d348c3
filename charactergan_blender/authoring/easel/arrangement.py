"""Where everything lies on the easel, in the region's pixels, whose y goes up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import bpy
import numpy as np
from bpy.types import Area, Region
from numpy.typing import ArrayLike

from charactergan.core.canvas import Canvas
from charactergan.core.pose import Points

# At an interface scale of 1.
PROMPT_HEIGHT, KEYS_HEIGHT, THUMBNAIL, EXAMPLE, GAP = 58, 26, 64, 190, 6


@dataclass(frozen=True)
class Box:
    left: float
    bottom: float
    right: float
    top: float

    @property
    def size(self) -> Points:
        return np.array([self.right - self.left, self.top - self.bottom])

    @property
    def middle(self) -> Points:
        return np.array([self.left + self.right, self.bottom + self.top]) / 2

    def holds(self, spot: Points) -> bool:
        return self.left <= spot[0] < self.right and self.bottom <= spot[1] < self.top

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.bottom - margin, self.right + margin, self.top + margin)


@dataclass(frozen=True, eq=False)
class Placing:
    """How a drawing's pixels lie on the screen."""

    corner: Points  # of its top left
    scale: float

    @classmethod
    def fitting(cls, canvas: Canvas, box: Box) -> "Placing":
        scale = max(float(min(box.size / (canvas.width, canvas.height))), 1e-3)
        return cls(
            box.middle + np.array([-canvas.left - canvas.right, canvas.top + canvas.bottom]) * scale / 2,
            scale,
        )

    def to_screen(self, points: ArrayLike) -> Points:
        return self.corner + np.multiply(points, (self.scale, -self.scale))

    def to_drawing(self, spot: Points) -> Points:
        return (spot - self.corner) / (self.scale, -self.scale)

    def box_of(self, canvas: Canvas) -> Box:
        return Box(*self.to_screen([(0, canvas.height), (canvas.width, 0)]).ravel())

    def zoomed(self, factor: float, about: Points) -> "Placing":
        factor = float(np.clip(self.scale * factor, 0.02, 64)) / self.scale
        return Placing(about + (self.corner - about) * factor, self.scale * factor)

    def moved(self, offset: Points) -> "Placing":
        return Placing(self.corner + offset, self.scale)


@dataclass(frozen=True)
class Arrangement:
    whole: Box  # what the toolbar, the sidebar and the headers leave free
    prompt: Box
    stage: Box
    beside: Box  # the other half of the stage, if that is split
    example: Box
    keys: Box
    thumbnails: dict[str, Box]  # as many as fit, around the drawing that is shown


def interface_scale() -> float:
    return bpy.context.preferences.system.ui_scale or 1  # 0 without a window


def main_region(area: Area) -> Region:
    return next(region for region in area.regions if region.type == "WINDOW")


def arrange(area: Area, names: Sequence[str], shown: str, split: bool = False) -> Arrangement:
    unit, whole = interface_scale(), _free_box(area)
    gap, side = GAP * unit, THUMBNAIL * unit * (len(names) > 1)
    prompt = Box(whole.left, whole.top - PROMPT_HEIGHT * unit, whole.right, whole.top)
    keys = Box(whole.left, whole.bottom, whole.right, whole.bottom + KEYS_HEIGHT * unit)
    room = max(int(whole.size[0] // (side + gap)), 1)
    first = max(min(names.index(shown) - room // 2, len(names) - room), 0)
    visible = names[first : first + room] if side else []
    start = whole.middle[0] - len(visible) * (side + gap) / 2
    lefts = (start + number * (side + gap) for number in range(len(visible)))
    thumbnails = {
        name: Box(x, keys.top, x + side, keys.top + side) for name, x in zip(visible, lefts, strict=True)
    }
    width = min(EXAMPLE * unit, whole.size[0] / 4)
    example = Box(
        whole.left + gap, prompt.bottom - 1.2 * width, whole.left + gap + width, prompt.bottom - gap
    )
    stage = Box(example.right + gap, keys.top + side + 2 * gap, whole.right - gap, prompt.bottom - gap)
    end = stage.middle[0] if split else stage.right
    stage, beside = replace(stage, right=end), replace(stage, left=end + gap)
    return Arrangement(whole, prompt, stage, beside, example, keys, thumbnails)


def _free_box(area: Area) -> Box:
    main = main_region(area)
    left, bottom, right, top = 0, 0, main.width, main.height
    for region in area.regions:
        if min(region.width, region.height) > 1 and region.type != "HUD":
            x, y = region.x - main.x, region.y - main.y
            match region.alignment:
                case "LEFT":
                    left = max(left, x + region.width)
                case "RIGHT":
                    right = min(right, x)
                case "BOTTOM":
                    bottom = max(bottom, y + region.height)
                case "TOP":
                    top = min(top, y)
    return Box(left, bottom, right, top)
