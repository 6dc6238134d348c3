"""Further sheets with the same layout, on which the character wears other paint."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from charactergan.core.names import file_name
from charactergan.errors import CharacterGANError
from charactergan.model.versions import model_of
from charactergan.rendering.frame import Frame, RenderSettings
from charactergan.sheets.clip import Clip

if TYPE_CHECKING:
    from charactergan.sheets.models import Renderers

AS_POSED = RenderSettings(fix=False)  # a clip's poses are those that were drawn, after the correction


@dataclass(frozen=True, eq=False)
class Skin:
    name: str
    renderers: "Renderers"  # by the model that wears it

    def page_beside(self, page: Path) -> Path:
        return page.with_stem(f"{page.stem}-{self.name}")

    def frame(self, clip: Clip, index: int) -> Frame:
        return self.renderers[clip.model].render(clip.poses[index], AS_POSED)


def skins_of(clips: Sequence[Clip], files: Sequence[Path]) -> list[Skin]:
    if not files:
        return []
    from charactergan.parts.skins import wearing  # slow to load, and a plain sheet does without
    from charactergan.rendering.renderer import Renderer

    for clip in clips:
        if not (clip.model and clip.poses):
            raise CharacterGANError(
                f"The clip {clip.name!r} does not say which model drew it, so it cannot wear a skin. "
                "Render it again."
            )
    models = {clip.model for clip in clips if clip.model}
    if len({*map(model_of, models)}) > 1:
        raise CharacterGANError(
            "A skin fits one character, and these clips are of several. Export each alone."
        )
    return [Skin(file_name(file.stem), {m: Renderer(wearing(m, file)[0]) for m in models}) for file in files]
