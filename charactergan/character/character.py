"""A character as training sees it: labelled drawings, cut out, on one canvas."""

from dataclasses import dataclass, replace
from pathlib import Path

from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton


@dataclass(frozen=True, eq=False)
class ArtLayer:
    """A layer as the artist painted it, with what other layers cover."""

    name: str
    box: Canvas  # where its pixels lie in the drawing
    pixels: Pixels

    def moved(self, right: int, down: int) -> "ArtLayer":
        return replace(self, box=self.box.moved(right, down))

    def flipped(self, width: int) -> "ArtLayer":
        """As it lies in the mirror image of a drawing that wide."""
        return ArtLayer(self.name, self.box.flipped(), self.pixels[:, ::-1].copy()).moved(width, 0)


@dataclass(frozen=True)
class Hint:
    """The artist's word that a spot of a drawing shows a part."""

    label: str  # a keypoint of that part, or its name
    spot: complex  # x + iy


@dataclass(frozen=True, eq=False)
class Drawing:
    name: str  # the file's name in the character folder
    pixels: Pixels
    pose: Pose
    backdrop: tuple[int, int, int] | None = None  # the flat colour that it was cut from, if it had no alpha
    original: Pixels | None = None  # before the cut, if there was one
    art_layers: tuple[ArtLayer, ...] = ()  # back to front, if it was drawn in layers
    hints: tuple[Hint, ...] = ()

    @property
    def uncut(self) -> Pixels:
        """The picture as its file has it, on the character's canvas."""
        return self.pixels if self.original is None else self.original


@dataclass(frozen=True, eq=False)
class Character:
    skeleton: Skeleton
    drawings: tuple[Drawing, ...]  # all of one size
    folder: Path | None = None  # that it was read from, whose attachments its model gets
    rest: str = ""  # the drawing that the artist chose for the rest pose

    @property
    def canvas(self) -> Canvas:
        return Canvas.of(self.drawings[0].pixels)
