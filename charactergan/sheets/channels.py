"""Further sheets with the colours' layout. A channel is one row here and one field of `SheetSettings`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.pose import Pose
from charactergan.sheets.settings import SheetSettings

if TYPE_CHECKING:
    from charactergan.rendering.renderer import Renderer


@dataclass(frozen=True)
class Channel:
    name: str  # ends its pages' names
    draw: Callable[[Pixels, Canvas, "Renderer | None", Pose | None], Pixels]  # keeps the frame's alpha
    empty: tuple[int, int, int]  # where there is no frame; its pages are opaque
    signed_x: tuple[int, ...] = ()  # the components that a mirror image negates

    def page_beside(self, page: Path) -> Path:
        return page.with_stem(f"{page.stem}-{self.name}")


def _normals(pixels: Pixels, box: Canvas, renderer: "Renderer | None", pose: Pose | None) -> Pixels:
    from charactergan.rendering.normals import normal_map  # slow to load, and a plain sheet does without

    return normal_map(pixels, box, renderer, pose)


NORMAL = Channel("normal", _normals, (128, 128, 255), signed_x=(0,))
CHANNELS = {"normals": NORMAL}  # by the setting that asks for it


def channels_of(settings: SheetSettings) -> list[Channel]:
    return [channel for setting, channel in CHANNELS.items() if getattr(settings, setting)]
