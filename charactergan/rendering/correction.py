"""The paper's mask-connectivity correction, as a function of the pose alone."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from charactergan.model.model import Model
from charactergan.plane import Complex
from charactergan.rendering.connectivity import first_holding, without_blots
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.joints import Joints
from charactergan.rendering.painter import Painter, Painting
from charactergan.rendering.tethers import Tethers


@dataclass(frozen=True, eq=False)
class Corrected:
    points: Complex
    painting: Painting
    whole: bool


class Correction:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._tethers = Tethers(model.parts, model.drawn)
        self._joints = Joints(model.guide) if model.guide and model.info.pieces == 1 else None

    def may_move(self, points: Complex) -> bool:
        """Parts stay joined until a tether pulls. A generator alone may tear sooner."""
        return self._model.guide is None or self._tethers.pull(points)

    def paint(self, painter: Painter, points: Complex, settings: RenderSettings) -> Corrected:
        if not settings.fix or not self.may_move(points):
            return self._as_it_is(painter, points, settings)
        if self._joined(painter, points) and (as_posed := self._as_it_is(painter, points, settings)).whole:
            return as_posed

        way = self._tethers.way_back(points)
        travelled = np.concatenate([[0], np.abs(np.diff(way, axis=0)).max(1).cumsum()])

        def at(distance: float) -> Complex:
            return np.array([np.interp(distance, travelled, track) for track in way.T])

        @cache
        def painted(distance: float) -> Corrected:
            return self._as_it_is(painter, at(distance), settings)

        # The joints are quick to judge, and when they hold the mask nearly always does.
        joined = first_holding(lambda distance: self._joined(painter, at(distance)), 0, travelled[1:])
        whole = first_holding(lambda distance: painted(distance).whole, joined or 0, travelled[1:])
        if whole is None:
            return painted(0)
        # The least move leaves a joint hanging by a thread. A multiple of it is firm, and still starts from
        # nothing. It does not lead on toward the drawing, which changes the pose itself.
        firm = painted(min(whole * (1 + settings.share), max(whole, travelled[1])))
        return firm if firm.whole else painted(whole)

    def _joined(self, painter: Painter, points: Complex) -> bool:
        if self._model.info.pieces == 1 and self._tethers.snap(points):
            return False  # spares painting the vast, empty box of a keypoint that was thrown far away
        return self._joints is None or self._joints.hold(painter, points)

    def _as_it_is(self, painter: Painter, points: Complex, settings: RenderSettings) -> Corrected:
        model, painting = self._model, painter.paint(points)
        pixels, whole = without_blots(
            painting.pixels, painting.box, model.maps.dots @ points, model.info.pieces, model.parts.size
        )
        return Corrected(points, replace(painting, pixels=pixels) if settings.fix else painting, whole)
