"""A drawing's art layers in the character folder: one OpenRaster file, which painters can open."""

from collections.abc import Callable
from pathlib import Path

from charactergan.character.character import ArtLayer
from charactergan.character.layered.extraction import layers_in
from charactergan.character.layered.plain_layers import adds_up
from charactergan.character.layout import art_layers_file
from charactergan.core.canvas import Pixels
from charactergan.errors import CharacterGANError


def stored_layers(drawing: Path, pixels: Pixels, warn: Callable[[str], None]) -> tuple[ArtLayer, ...]:
    """The drawing is the truth. Layers that are unreadable, or no longer give its `pixels`, are not used."""
    path = art_layers_file(drawing)
    if not path.is_file():
        return ()
    try:
        layers = layers_in(path)
    except CharacterGANError as error:
        warn(f"{error} {drawing.name} is used without its layers.")
        return ()
    if layers and not adds_up(layers, pixels):
        warn(f"{path}: these layers do not give {drawing.name} as it is now, so it is used without them.")
        return ()
    return layers
