"""Frames that are kept for a while. A frame is a pure function of its key, so none can go stale."""

from collections import OrderedDict
from collections.abc import Hashable

from charactergan.core.pose import Pose
from charactergan.rendering.frame import Frame, RenderSettings

FRAME_OVERHEAD = 4096  # bytes for its key and pose, so that tiny frames cannot pile up either


def frame_key(fingerprint: str, pose: Pose, settings: RenderSettings) -> Hashable:
    return fingerprint, settings, pose.key()


class FrameCache:
    """Forgets the frames that were wanted longest ago."""

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes, self.bytes = max_bytes, 0
        self._frames: OrderedDict[Hashable, Frame] = OrderedDict()

    def __len__(self) -> int:
        return len(self._frames)

    def clear(self) -> None:
        self._frames.clear()
        self.bytes = 0

    def get(self, key: Hashable) -> Frame | None:
        if key in self._frames:
            self._frames.move_to_end(key)
        return self._frames.get(key)

    def put(self, key: Hashable, frame: Frame) -> None:
        if key not in self._frames:
            self._frames[key] = frame
            self.bytes += frame.pixels.nbytes + FRAME_OVERHEAD
        while self.bytes > self.max_bytes and len(self._frames) > 1:
            self.bytes -= self._frames.popitem(last=False)[1].pixels.nbytes + FRAME_OVERHEAD
