"""The drawings as training will see them, fetched from the worker whenever their files change."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from charactergan.core.canvas import Canvas, Pixels
from server_bridge import calls
from server_bridge.client import Request
from server_bridge.until_changed import version_of

from ... import engine
from ...ui.tasks import USERS_ERRORS
from ..desk import Desk


@dataclass(frozen=True, eq=False)
class CutOut:
    canvas: Canvas  # of the file; the pixels of a large one are reduced
    pixels: Pixels
    thumbnail: Pixels

    @cached_property
    def figure(self) -> Canvas:
        """Around the paint, on the canvas."""
        spots = np.argwhere(self.thumbnail[..., 3])[:, ::-1] * self.canvas.width / self.thumbnail.shape[1]
        return Canvas.around(spots).grown(self.canvas.height // 30) if len(spots) else self.canvas


@dataclass
class CutOuts:
    by_name: dict[str, CutOut] = field(default_factory=dict)
    problem: str = ""
    _version: object = None
    _request: Request | None = None

    def refresh(self, desk: Desk) -> bool:
        """Returns whether there is something new to show."""
        try:
            version = desk.folder, {name: version_of(desk.folder / name) for name in desk.labels.poses}
            if version != self._version:
                self._version = version
                self._request = engine.ask(calls.CutOuts(desk.folder), channel="cut-outs")
            if not (self._request and self._request.done()):
                return False
            request, self._request = self._request, None
            pictures, self.problem = engine.answer(request)
            self.by_name = {name: CutOut(*parts) for name, parts in pictures.items()}
        except USERS_ERRORS as error:
            self.problem = str(error)
        return True
