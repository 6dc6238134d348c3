"""The models that drew the clips, for what is made from their parts."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from charactergan.sheets.clip import Clip

if TYPE_CHECKING:
    from charactergan.rendering.renderer import Renderer

Renderers = dict[Path | None, "Renderer"]


def renderers_of(clips: Sequence[Clip]) -> Renderers:
    """Only of those that have parts."""
    from charactergan.rendering.renderer import Renderer  # slow to load, and a plain sheet does without

    loaded = {model: Renderer.load(model) for model in {clip.model for clip in clips} if model}
    return {model: r for model, r in loaded.items() if r.model.part_names}


def warnings(clips: Sequence[Clip], renderers: Renderers) -> list[str]:
    whole = {clip.name: clip.model for clip in clips if clip.model not in renderers}
    cure = " Train the model on, or train it again, to give it parts." if any(whole.values()) else ""
    names = ", ".join(map(repr, whole))
    return [f"No parts are known in {names}, so the figure's outline stands in for them.{cure}"] * bool(whole)
