"""The Parts view: the cut of the drawing in hand, fetched again after each brush stroke."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from charactergan.character.part_settings import BEHIND, IN_FRONT, PartSetting
from charactergan.character.spots import Spot, Spots
from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.names import folded
from charactergan.parts.preview import NO_PART, CutPreview
from server_bridge import calls
from server_bridge.client import Request
from server_bridge.until_changed import version_of

from ... import engine
from ...ui.failures import NotYet
from ...ui.tasks import USERS_ERRORS
from ..desk import Desk
from ..labelling.chains import with_chain
from .arrangement import Arrangement, Box, interface_scale
from .cut_outs import CutOut

ROW = 22  # pixels at an interface scale of 1, as is the next
RADIUS = 9


@dataclass(frozen=True, eq=False)
class Shown:
    drawing: str
    cut: CutPreview
    tinted: CutOut
    swing: list[CutOut]  # there and back
    exploded: CutOut


@dataclass(eq=False)
class PartsView:
    label: str = ""  # of the part that the brush paints
    exploded: bool = False
    stroke: list[complex] | None = None  # in the drawing, while the button is down
    erasing: bool = False
    chaining: bool = False  # the next stroke lays a chain of keypoints along the chosen part
    dragged_to: str = ""  # the row that the chosen one is held over, while the button is down
    problem: str = ""
    shown: Shown | None = None
    _asked: tuple[Request[CutPreview], str] | None = field(default=None, repr=False)
    _version: object = None

    @property
    def waiting(self) -> bool:
        return self._asked is not None

    def refresh(self, desk: Desk) -> None:
        try:
            version = desk.drawing, desk.labels, version_of(desk.folder / desk.drawing)
            if version != self._version:
                self._version, self._asked, self.problem = version, None, ""
                if desk.drawing not in desk.labels.labelled:
                    raise NotYet("This drawing has no keypoints yet.")
                self._asked = engine.ask(calls.Cut(desk.folder, desk.drawing), "cut"), desk.drawing
            if self._asked and self._asked[0].done():
                (request, drawing), self._asked = self._asked, None
                cut = engine.answer(request)
                swing = [_picture(frame) for frame in cut.swing]
                self.shown = Shown(
                    drawing, cut, _picture(cut.tinted), swing + swing[-2:0:-1], _picture(cut.exploded)
                )
                self.label = self.label or cut.labels[0]
        except USERS_ERRORS as error:
            self.problem = str(error)

    def parts(self, desk: Desk) -> dict[str, tuple[str, int]]:
        """By label, front to back: the name, and the number that gives the colour. Then those that this
        drawing has no spot of."""
        if not self.shown:
            return {}
        cut = self.shown.cut
        parts = {cut.labels[part]: (cut.names[part], part) for part in reversed(cut.order)}
        for label in dict.fromkeys([*(spot.label for spot in desk.parts.spots), self.label]):
            if folded(label) not in cut.numbers:
                parts[label] = label, len(parts)
        return parts

    def number(self, label: str, desk: Desk) -> int:
        numbers = self.shown.cut.numbers if self.shown else {}
        return numbers[folded(label)] if folded(label) in numbers else self.parts(desk).get(label, ("", 0))[1]

    def can_chain(self, desk: Desk) -> bool:
        """Whether the chosen part is one with no keypoint."""
        return folded(self.label) not in {"", "trunk", "body", *map(folded, desk.skeleton.keypoints)}

    def lay_chain(self, path: Sequence[complex], desk: Desk) -> None:
        if len(path) < 3:
            raise NotYet(f"Drag along {self.label}, from where it hangs to its tip.")
        cut = self.shown.cut if self.shown else None
        at_back = cut is not None and cut.numbers.get(folded(self.label)) == cut.order[0]
        desk.change(with_chain(desk.labels, desk.drawing, self.label, np.array(path), at_back))
        self.chaining = False

    def is_set(self, label: str, flag: str, desk: Desk) -> bool:
        return any(self._is_about(each, label) for each in desk.parts.settings if each.setting == flag)

    def toggle(self, flag: str, desk: Desk) -> None:
        self._require_painted(desk, self.label)
        settings = desk.parts.settings
        others = tuple(s for s in settings if s.setting != flag or not self._is_about(s, self.label))
        added = [PartSetting(self.label, flag)] * (others == settings)
        desk.change_parts(replace(desk.parts, settings=(*others, *added)))

    def move_past(self, other: str, desk: Desk) -> None:
        """The chosen part goes to the other side of that one."""
        self._require_painted(desk, self.label, other)
        labels = list(self.parts(desk))
        side = IN_FRONT if labels.index(other) < labels.index(self.label) else BEHIND
        others = (s for s in desk.parts.settings if {s.part, s.other} != {self.label, other})
        desk.change_parts(replace(desk.parts, settings=(*others, PartSetting(self.label, side, other))))

    def _is_about(self, setting: PartSetting, label: str) -> bool:
        numbers = self.shown.cut.numbers if self.shown else {}
        one, other = (numbers.get(folded(each), folded(each)) for each in (setting.part, label))
        return one == other

    def _require_painted(self, desk: Desk, *labels: str) -> None:
        known = {
            *(self.shown.cut.numbers if self.shown else ()),
            *(folded(s.label) for s in desk.parts.spots),
        }
        for label in (label for label in labels if folded(label) not in known):
            raise NotYet(f"Brush over {label} first.")

    def rows(self, desk: Desk, arrangement: Arrangement) -> dict[str, Box]:
        """Of the list of parts, by label."""
        column, labels = arrangement.example, self.parts(desk)
        height = min(ROW * interface_scale(), (column.top - arrangement.stage.bottom) / (len(labels) + 2))
        tops = (column.top - row * height for row in range(1, len(labels) + 1))
        return {
            label: Box(column.left, top - height, column.right, top)
            for label, top in zip(labels, tops, strict=True)
        }

    def pick(self, at: complex, canvas: Canvas) -> None:
        if self.shown and 0 <= at.real < canvas.width and 0 <= at.imag < canvas.height:
            owners = self.shown.cut.owners
            part = owners[
                int(at.imag / canvas.height * len(owners)), int(at.real / canvas.width * owners.shape[1])
            ]
            self.label = self.label if part == NO_PART else self.shown.cut.labels[part]

    def extend_stroke(self, to: complex, radius: float) -> None:
        """By spots that are a radius apart, however fast the mouse moves."""
        stroke = self.stroke = self.stroke or [to]
        while abs(to - stroke[-1]) >= radius:
            stroke.append(stroke[-1] + (to - stroke[-1]) / abs(to - stroke[-1]) * radius)

    def brushed(self, desk: Desk, radius: float) -> Spots:
        """The stroke takes the place of the spots under it."""
        stroke = np.array(() if self.chaining else self.stroke or (), complex)
        kept = (
            s for s in desk.parts.spots if s.drawing != desk.drawing or (abs(stroke - s.at) > radius).all()
        )
        return (*kept, *(Spot(self.label, at, desk.drawing) for at in stroke.tolist() if not self.erasing))


def _picture(pixels: Pixels) -> CutOut:
    return CutOut(Canvas.of(pixels), pixels, pixels)
