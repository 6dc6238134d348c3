"""Frames that the worker has drawn or is drawing, shared by every character and every kind of preview."""

from collections.abc import Hashable
from dataclasses import dataclass

from charactergan.character.pose import Pose
from charactergan.errors import CharacterGANError
from charactergan.rendering.frame import Frame
from server_bridge.client import Request, Worker
from server_bridge.frame_cache import FrameCache, frame_key

from .. import engine
from ..characters import Character

MAX_BYTES = 256 << 20


cache = FrameCache(MAX_BYTES)


@dataclass(frozen=True)
class Asked:
    key: Hashable
    worker: Worker
    request: Request


class Channel:
    """One place where a frame is shown. The newest pose that is wanted there wins."""

    def __init__(self) -> None:
        self.frame: Frame | None = None  # the wanted one or, until that is ready, the latest to arrive
        self.problem = ""
        self._wanted: Hashable = None
        self._settled = True
        self._asked: list[Asked] = []  # oldest first
        self._failed: Asked | None = None

    @property
    def waiting(self) -> bool:
        return not self._settled

    @property
    def answered(self) -> bool:
        return any(asked.request.done() for asked in self._asked)

    def want(self, character: Character, pose: Pose) -> None:
        settings = character.render_settings
        key = self._wanted = frame_key(character.info.fingerprint, pose, settings)
        if frame := cache.get(key):
            self.frame, self.problem, self._settled = frame, "", True
        elif self._failed and (self._failed.key, self._failed.worker) == (key, engine.worker()):
            self.problem, self._settled = str(self._failed.request.exception()), True
        elif not (self._asked and self._asked[-1].key == key):
            request = engine.ask("render", self, model=character.model, pose=pose, settings=settings)
            self._asked.append(Asked(key, engine.worker(), request))
            self._settled = False
        else:
            self._settled = False

    def want_nothing(self) -> None:
        self.frame, self.problem, self._wanted, self._settled = None, "", None, True

    def collect(self, wait: bool = False) -> None:
        for asked in [asked for asked in self._asked if asked.request.done() or (wait and self.waiting)]:
            self._asked.remove(asked)
            try:
                frame = engine.answer(asked.request)
            except CharacterGANError as error:
                if asked.request.cancelled():
                    continue
                self._failed = asked
                if asked.key == self._wanted:
                    self.problem, self._settled = str(error), True
            else:
                cache.put(asked.key, frame)
                if self.waiting:
                    self.frame, self.problem, self._settled = frame, "", asked.key == self._wanted
        self._settled |= not self._asked
