"""The paper's mask-connectivity correction, as a function of the pose alone."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from charactergan.core.plane import Complex
from charactergan.core.skeleton import bone_dots
from charactergan.model.model import Model
from charactergan.rendering.connectivity import bridged, first_holding, without_blots
from charactergan.rendering.constraints import DistanceConstraints
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.painter import Painter, Painting
from charactergan.rendering.pieces import Cohesion, cohesion_of


@dataclass(frozen=True, eq=False)
class Corrected:
    points: Complex
    painting: Painting
    whole: bool


class Correction:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._constraints = DistanceConstraints(model.segments, model.drawn)
        self._bone_dots = bone_dots(model.info.skeleton)

    def may_move(self, points: Complex) -> bool:
        """Parts stay joined until a constraint pulls. A generator alone may tear sooner."""
        return self._model.puppet is None or self._constraints.pull(points)

    def paint(self, painter: Painter, points: Complex, settings: RenderSettings) -> Corrected:
        if not self.may_move(points):
            return self._judged(painter, points, painter.paint(points), settings, self._model.info.pieces)
        if not settings.fix:
            return self._judged(painter, points, painter.paint(points), settings)
        # A mask counts a limb as whole that hangs by a thread, or that is severed but lies over the body.
        # Judged by that alone, the pose would jump at the moment when it lets go.
        points = self._constraints.held(points, settings.share, self._cohesion.joined)
        held = self._judged(painter, points, painter.paint(points), settings)
        if held.whole:
            return held
        # A joint that is thin in the drawings cracks at a touch, which is not worth changing the pose for.
        pixels = bridged(held.painting.pixels, self._model.size)
        patched = self._judged(painter, points, replace(held.painting, pixels=pixels), settings)
        return patched if patched.whole else self._mended(painter, points, settings) or held

    @cached_property
    def _cohesion(self) -> Cohesion:
        return cohesion_of(self._model)

    def _mended(self, painter: Painter, points: Complex, settings: RenderSettings) -> Corrected | None:
        way = self._constraints.way_back(points)
        travelled = np.concatenate([[0], np.abs(np.diff(way, axis=0)).max(1).cumsum()])

        def at(distance: float) -> Complex:
            return np.array([np.interp(distance, travelled, track) for track in way.T])

        @cache
        def painted(distance: float) -> Corrected:
            return self._judged(painter, at(distance), painter.paint(at(distance)), settings)

        whole = first_holding(lambda distance: painted(distance).whole, travelled[1:])
        if whole is None:
            return None
        # The least move leaves a joint hanging by a thread. A multiple of it is firm, and still starts from
        # nothing. It does not lead on toward the drawing, which changes the pose itself.
        firm = painted(min(whole * (1 + settings.share), max(whole, travelled[1])))
        return firm if firm.whole else painted(whole)

    def _judged(
        self, painter: Painter, points: Complex, painting: Painting, settings: RenderSettings, pieces: int = 0
    ) -> Corrected:
        """It may be in as many `pieces` as most drawings are, unless told otherwise."""
        model = self._model
        pixels, whole = without_blots(
            painting.pixels,
            painting.box,
            self._bone_dots @ painter.seen(points),
            pieces or self._cohesion.pieces,
            model.size,
        )
        return Corrected(points, replace(painting, pixels=pixels) if settings.fix else painting, whole)
