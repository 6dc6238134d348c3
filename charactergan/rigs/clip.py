"""What goes into a rig. Blender imports this, so it needs only numpy."""

from collections.abc import Sequence
from dataclasses import dataclass

from charactergan.core.limits import MAX_FPS, MAX_FRAMES
from charactergan.core.pose import Pose
from charactergan.errors import require_range


@dataclass(frozen=True, eq=False)
class RigClip:
    name: str
    poses: Sequence[Pose]  # one for each frame
    fps: float = 24
    loop: bool = False
    events: Sequence[tuple[int, str]] = ()  # frame from 0, and name
    step: int = 1  # 2 is "on twos": each pose is held, and nothing is interpolated

    def __post_init__(self) -> None:
        require_range(f"number of frames of the clip {self.name!r}", len(self.poses), 1, MAX_FRAMES)
        require_range("frame rate", self.fps, 0.1, MAX_FPS)
        require_range(f"frame step of the clip {self.name!r}", self.step, 1, MAX_FRAMES)
