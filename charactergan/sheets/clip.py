"""What goes into a sheet. Blender imports this, so it needs only numpy."""

from dataclasses import dataclass
from pathlib import Path

from charactergan.core.limits import MAX_FPS, MAX_FRAMES
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError, require_range
from charactergan.sheets.hitbox import Hitbox

DEFAULT_FPS = 24.0


@dataclass(frozen=True)
class Event:
    name: str
    frame: int  # counted from 0 at the clip's first frame


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    frames: tuple[Path, ...]  # pictures, in playing order
    loop: bool = False
    fps: float = DEFAULT_FPS
    step: int = 1  # 2 is "on twos"
    events: tuple[Event, ...] = ()
    origin: tuple[int, int] | None = None  # the pictures' top left corner in the drawings' coordinates
    skeleton: Skeleton | None = None
    poses: tuple[Pose, ...] = ()  # one per frame, or none; they need `origin` and `skeleton`
    view: str = ""  # the direction, such as "front", where several characters make one sheet
    mirrored: bool = False  # flipped about the pivot, as the left view is made from the right
    model: Path | None = None  # that drew the poses, where its parts are needed
    hitboxes: tuple[Hitbox, ...] = ()  # none stands for one for each part

    def __post_init__(self) -> None:
        require_range(f"number of frames of the clip {self.name!r}", len(self.frames), 1, MAX_FRAMES)
        require_range(f"frame rate of the clip {self.name!r}", self.fps, 0.01, MAX_FPS)
        require_range(f"frame step of the clip {self.name!r}", self.step, 1, MAX_FRAMES)
        for event in self.events:
            where = f"frame of the event {event.name!r} in the clip {self.name!r}"
            require_range(where, event.frame, 0, len(self.frames) - 1)
        if self.poses and not (len(self.poses) == len(self.frames) and self.skeleton and self.origin):
            raise CharacterGANError(
                f"The clip {self.name!r} needs a pose for every frame, with its skeleton and origin."
            )
