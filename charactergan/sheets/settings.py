"""How a sheet is laid out, and for whom. Blender imports this, so it needs no library."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from charactergan.core.limits import MAX_CANVAS_SIDE
from charactergan.errors import CharacterGANError, require_range

# The first four are sheets with that tool's data file; the others are a file per clip or per frame.
Format = Literal["aseprite", "phaser", "pixi", "godot", "gif", "webp", "png"]
Filter = Literal["auto", "nearest", "bicubic"]
HitboxShape = Literal["none", "box", "polygon"]
ANIMATIONS: dict[str, Format] = {".gif": "gif", ".webp": "webp"}  # formats that a file's name asks for
# Every engine takes the first. The others serve to keep a sheet in Aseprite's format on one page.
PAGE_SIDES = (2048, 4096, 8192)
RANGES = {"scale": (0.01, 8), "padding": (0, 64), "extrude": (0, 8), "max_size": (0, MAX_CANVAS_SIDE)}


@dataclass(frozen=True)
class SheetSettings:
    format: Format = "aseprite"
    trim: bool = False  # packed tightly with identical frames stored once, in place of a plain grid
    crop: bool = False  # the canvas shrinks to what the poses cover
    scale: float = 1.0
    mirror: bool = False  # adds NAME_mirrored for each clip, flipped about the pivot
    in_place: bool = False  # takes the sideways travel out, and crops
    merge_holds: bool = False  # identical frames in a row become one longer frame
    pivot: tuple[float, float] | None = None  # fractions of the canvas from its top left; None is the feet
    padding: int = 0  # empty pixels between neighbours
    extrude: int | None = None  # edge pixels repeated around each frame; None is 1 if trimmed, else 0
    bleed: bool = True  # colour under the transparent pixels, so that filtering draws no dark fringe
    max_size: int = 0  # of a page's side, past which frames spill onto more pages; 0 is by PAGE_SIDES
    power_of_two: bool = False
    preview: bool = False  # also an HTML page that plays the sheet
    grid: bool = False  # never trimmed unasked, however many of Aseprite's pages that takes
    filter: Filter = "auto"  # for scaling; auto is nearest for a clip of pixel art
    cell: tuple[int, int] | None = None  # every frame's width and height; a set pivot is then put at the feet
    keep_cell: bool = True  # the cell and pivot of the sheet that is replaced, while the frames fit
    normals: bool = False  # also a normal map for each page
    hitboxes: HitboxShape = "none"
    skins: tuple[Path, ...] = ()  # repainted parts files or drawings; each page is written again in each

    def __post_init__(self) -> None:
        if self.format not in get_args(Format):
            raise CharacterGANError(f"The format is one of {', '.join(get_args(Format))}, not {self.format}.")
        if self.trim and self.grid:
            raise CharacterGANError("A sheet is either trimmed or a plain grid. Choose one of the two.")
        for name, (least, most) in RANGES.items():
            require_range(name.replace("_", " "), getattr(self, name) or 0, least, most)
        for side in self.cell or ():
            require_range("side of the cell", side, 1, MAX_CANVAS_SIDE)
        for fraction in self.pivot or ():
            require_range("pivot", fraction, 0, 1)

    @property
    def needs_parts(self) -> bool:
        return self.normals or self.hitboxes != "none"

    @property
    def border(self) -> int:
        return int(self.trim) if self.extrude is None else self.extrude
