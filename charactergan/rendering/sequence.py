"""Many frames of one character: for a bake, an export or the command line."""

from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, repeat

from charactergan.core.blas import one_blas_thread
from charactergan.core.canvas import Canvas, union
from charactergan.core.cores import THREADS
from charactergan.core.pose import Pose
from charactergan.core.prefetch import prefetched
from charactergan.rendering.frame import Frame, RenderSettings
from charactergan.rendering.frame_cache import FrameCache, frame_key
from charactergan.rendering.renderer import Renderer

KEPT_BYTES = 64 << 20


@dataclass(frozen=True)
class SequenceRenderer:
    """A pose that is held, comes again soon, or was drawn to be measured, is drawn only once."""

    renderer: Renderer
    settings: RenderSettings
    kept: FrameCache = field(default_factory=lambda: FrameCache(KEPT_BYTES))

    def frames(self, poses: Iterable[Pose]) -> Generator[Frame, None, None]:
        """In order. The next few are drawn meanwhile, and no more, so memory does not grow with the clip."""
        holds = (list(held) for _, held in groupby(poses, self._key))
        looked_up = ((held, self.kept.get(self._key(held[0]))) for held in holds)
        with one_blas_thread():
            for held, frame in prefetched(self._drawn, looked_up, self.at_once):
                self.keep(held[0], frame)
                yield from repeat(frame, len(held))

    def keep(self, pose: Pose, frame: Frame) -> None:
        self.kept.put(self._key(pose), frame)

    def canvas(self, poses: Sequence[Pose], least: Canvas, report: Callable[[float], None]) -> Canvas:
        """The smallest that holds `least` and every pose's frame. `report` is told 0 to 1."""
        rough = []
        with one_blas_thread():
            for done, pose in enumerate(poses):
                report(done / len(poses) / 2)
                rough.append(self.renderer.rough_box(pose, self.settings))
        # Rough boxes are generous, so a pose that may stick out is drawn. The farthest go first, and often
        # leave room for the rest.
        reaches = [union([least, box or least]) for box in rough]
        order = sorted(range(len(poses)), key=lambda index: -reaches[index].width - reaches[index].height)

        def doubtful() -> Iterator[Pose]:
            for done, index in enumerate(order):
                report(0.5 + done / len(poses) / 2)
                if not ((box := rough[index]) and least.holds(box)):
                    yield poses[index]

        for frame in self.frames(doubtful()):
            least = union([least, frame.box])
        return least

    @property
    def at_once(self) -> int:
        """Frames that are drawn side by side. torch keeps every core busy by itself."""
        return 1 if self.renderer.info.generator or self.settings.refine else THREADS

    def _key(self, pose: Pose) -> Hashable:
        return frame_key(self.renderer.info.fingerprint, pose, self.settings)

    def _drawn(self, hold: tuple[list[Pose], Frame | None]) -> tuple[list[Pose], Frame]:
        held, kept = hold
        return held, kept or self.renderer.render(held[0], self.settings)
