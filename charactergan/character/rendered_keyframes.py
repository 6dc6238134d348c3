"""Keyframes that Blender has rendered to files. Needs no library, so that the add-on can use it."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class RenderedLayer:
    name: str
    shape: Path  # the layer alone
    colour: Path  # with the layers that blend onto it


@dataclass(frozen=True)
class RenderedKeyframe:
    frame: int
    picture: Path
    layers: tuple[RenderedLayer, ...]  # back to front
