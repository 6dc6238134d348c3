"""Frames that the worker has drawn or is drawing, shared by every character and every kind of preview."""

from collections.abc import Hashable
from dataclasses import dataclass

from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError
from charactergan.rendering.frame import Frame
from charactergan.rendering.frame_cache import FrameCache, frame_key
from server_bridge import calls
from server_bridge.client import Request, Worker

from .. import engine
from ..scene.characters import Character

MAX_BYTES = 256 << 20


cache = FrameCache(MAX_BYTES)


@dataclass(frozen=True)
class Asked:
    key: Hashable
    step: int
    worker: Worker
    request: Request[Frame]


class Channel:
    """One place where a frame is shown. The newest pose that is wanted there wins."""

    def __init__(self) -> None:
        self.frame: Frame | None = None  # the wanted one or, until that is ready, the latest to arrive
        self.step = 0  # of `frame` if that is a draft, whose box counts samples this many pixels apart
        self.problem = ""
        self._wanted: tuple[Hashable, int] | None = None  # the frame, and its step
        self._settled = True
        self._asked: list[Asked] = []  # oldest first
        self._failed: Asked | None = None

    @property
    def waiting(self) -> bool:
        return not self._settled

    @property
    def answered(self) -> bool:
        return any(asked.request.done() for asked in self._asked)

    @property
    def final(self) -> bool:
        """`frame` is the wanted one, as a bake would draw it."""
        return not (self.waiting or self.step)

    def wants_in_full(self, character: Character, pose: Pose) -> bool:
        # The step first, since making a key looks at the model's file.
        return self._wanted is not None and not self._wanted[1] and self._wanted == _key(character, pose, 0)

    def want(self, character: Character, pose: Pose, step: int = 0) -> None:
        """With a `step`, a draft."""
        key = self._wanted = _key(character, pose, step)
        if frame := cache.get(key):
            self.frame, self.step, self.problem, self._settled = frame, step, "", True
        elif self._failed and (self._failed.key, self._failed.worker) == (key, engine.worker()):
            self.problem, self._settled = str(self._failed.request.exception()), True
        elif not (self._asked and self._asked[-1].key == key):
            model, settings = character.model, character.render_settings
            call = calls.Draft(model, pose, step) if step else calls.Render(model, pose, settings)
            request = engine.ask(call, channel=self)
            self._asked.append(Asked(key, step, engine.worker(), request))
            self._settled = False
        else:
            self._settled = False

    def want_nothing(self) -> None:
        self.frame, self.step, self.problem, self._wanted, self._settled = None, 0, "", None, True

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
                    self.frame, self.step = frame, asked.step
                    self.problem, self._settled = "", asked.key == self._wanted
        self._settled |= not self._asked


def _key(character: Character, pose: Pose, step: int) -> tuple[Hashable, int]:
    return frame_key(character.info.fingerprint, pose, character.render_settings), step
