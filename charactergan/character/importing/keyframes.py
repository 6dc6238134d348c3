"""A Grease Pencil object's rendered keyframes, as drawings to import."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from charactergan.character.character import ArtLayer
from charactergan.character.importing.sources import Arrival, digest_of
from charactergan.character.layered.plain_layers import adds_up, cropped
from charactergan.character.pictures import read_picture
from charactergan.character.rendered_keyframes import RenderedKeyframe, RenderedLayer
from charactergan.core.canvas import Canvas
from charactergan.errors import CharacterGANError


def keyframe_arrivals(
    name: str, keyframes: Sequence[RenderedKeyframe], note: Callable[[str], None]
) -> Iterator[Arrival]:
    source, seen, clipped = Path("Grease Pencil", name), set(), []
    for keyframe in keyframes:
        pixels = read_picture(keyframe.picture)
        alpha = pixels[..., 3]
        if not alpha.any() or (look := digest_of(pixels)) in seen:
            continue
        if alpha.all():
            raise CharacterGANError(
                f"{name} fills the camera's view in frame {keyframe.frame}. Hide its background layer."
            )
        seen.add(look)
        clipped += [str(keyframe.frame)] if alpha[[0, -1]].any() or alpha[:, [0, -1]].any() else []
        layers = tuple(filter(None, map(_layer, keyframe.layers)))
        layers = layers if len(layers) > 1 and adds_up(layers, pixels) else ()
        yield Arrival(source, f"{name}_{keyframe.frame:04}", pixels, layers)
    if not seen:
        raise CharacterGANError(f"The camera sees nothing of {name}.")
    if clipped:
        note(f"{name} reaches the edge of the camera's view in frames {', '.join(clipped)}.")


def _layer(rendered: RenderedLayer) -> ArtLayer | None:
    pixels = read_picture(rendered.shape)
    if rendered.colour != rendered.shape:
        pixels[..., :3] = read_picture(rendered.colour)[..., :3]
    return cropped(rendered.name, pixels, Canvas.of(pixels))
