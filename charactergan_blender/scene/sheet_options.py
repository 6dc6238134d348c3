"""A character's export options, kept in the .blend so that a build can export it again."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    IntVectorProperty,
    StringProperty,
)
from bpy.types import PropertyGroup

from charactergan.character.layered.formats import READERS
from charactergan.character.layout import PICTURE_SUFFIXES, files_in
from charactergan.core.limits import MAX_CANVAS_SIDE
from charactergan.errors import CharacterGANError
from charactergan.sheets.settings import RANGES, SheetSettings

from .paths import PATH_OPTIONS, absolute

FORMATS = [
    ("aseprite", "Aseprite JSON", "A sheet with the data file that most engines import"),
    ("phaser", "Phaser", "A sheet with a Phaser atlas"),
    ("pixi", "PixiJS", "A sheet with a PixiJS spritesheet"),
    ("godot", "Godot 4", "A sheet with a SpriteFrames resource"),
    ("gif", "GIF", "An animation for each clip"),
    ("webp", "WebP", "An animation for each clip"),
    ("png", "PNG Sequence", "A picture for each frame"),
]
FILTERS = [
    ("auto", "Automatic", "Nearest for pixel art, and bicubic for other art"),
    ("nearest", "Nearest", "Keep pixels sharp"),
    ("bicubic", "Bicubic", "Blend pixels"),
]
HITBOX_SHAPES = [
    ("none", "None", "Export no hitboxes"),
    ("box", "Boxes", "Upright rectangles"),
    ("polygon", "Polygons", "Convex, with up to eight corners"),
]


def option(kind: Any, field: str, name: str, description: str, **more: Any) -> Any:
    """A property with the command line's default and range."""
    default = getattr(SheetSettings, field) or 0
    limits = dict(zip(("min", "max"), RANGES.get(field, ()), strict=False))
    return kind(name=name, description=description, default=default, options=set(), **limits, **more)


class SheetOptions(PropertyGroup):
    format: option(EnumProperty, "format", "Format", "What to write", items=FORMATS)
    trim: option(BoolProperty, "trim", "Trim and Pack", "Pack tightly, in place of a plain grid")
    grid: option(BoolProperty, "grid", "Always a Grid", "Keep the plain grid, on however many pages")
    crop: option(BoolProperty, "crop", "Crop", "Shrink the canvas to what the poses cover")
    scale: option(FloatProperty, "scale", "Scale", "The frames' size beside the drawings'")
    mirror: option(BoolProperty, "mirror", "Mirrored Copies", "Add each clip again, facing the other way")
    in_place: option(BoolProperty, "in_place", "In Place", "Take out the sideways travel")
    merge_holds: option(BoolProperty, "merge_holds", "Merge Holds", "Store a held pose as one longer frame")
    padding: option(IntProperty, "padding", "Padding", "Empty pixels between frames")
    bleed: option(BoolProperty, "bleed", "Bleed Color", "Prevents dark fringes when the game scales it")
    max_size: option(
        IntProperty,
        "max_size",
        "Page Limit",
        "Frames that do not fit go on more pages. 0 is 2048, or more if that keeps Aseprite JSON on one page",
    )
    power_of_two: option(BoolProperty, "power_of_two", "Power of Two", "Round each page's sides up")
    preview: option(BoolProperty, "preview", "HTML Player", "Also write a page that plays the sheet")
    skins_folder: StringProperty(
        name="Skins",
        description="A folder of repainted parts files or drawings. The sheet is also written in each",
        subtype="DIR_PATH",
        options=PATH_OPTIONS - {"SKIP_SAVE", "HIDDEN"},
    )
    normals: option(BoolProperty, "normals", "Normal Map", "Also write a normal map, for lighting")
    hitboxes: option(EnumProperty, "hitboxes", "Hitboxes", "Their shape", items=HITBOX_SHAPES)
    extrude: option(IntProperty, "extrude", "Extrude", "Edge pixels repeated around each frame")
    use_extrude: BoolProperty(name="Set Extrude", description="Else 1 if trimmed, 0 if not", options=set())
    pivot: FloatVectorProperty(
        name="Pivot",
        description="As fractions of the canvas from its top left",
        size=2,
        default=(0.5, 1),
        min=0,
        max=1,
        options=set(),
    )
    use_pivot: BoolProperty(name="Set Pivot", description="Else it is at the feet", options=set())
    filter: option(EnumProperty, "filter", "Filter", "How frames are scaled", items=FILTERS)
    cell: IntVectorProperty(
        name="Cell",
        description="Every frame's width and height",
        size=2,
        default=(256, 256),
        min=1,
        max=MAX_CANVAS_SIDE,
        options=set(),
    )
    use_cell: BoolProperty(name="Set Cell", description="Else it fits the poses", options=set())
    keep_cell: option(
        BoolProperty, "keep_cell", "Keep Cell", "Keep the cell and pivot of the sheet that is replaced"
    )
    view: StringProperty(
        name="View",
        description="The direction that it shows, such as down. Characters with a view share one sheet",
        options=set(),
    )
    view_of: StringProperty(
        name="Of", description="Only views of the same name, such as hero, share a sheet", options=set()
    )
    mirrored_view: StringProperty(
        name="Mirrored As", description="Add its mirror image as this direction, such as left", options=set()
    )


def sheet_settings(options: SheetOptions) -> SheetSettings:
    values = {
        field.name: getattr(options, field.name)
        for field in fields(SheetSettings)
        if hasattr(options, field.name)
    }
    values["scale"] = round(options.scale, 6)  # as typed, before Blender made it single precision
    values["grid"] = options.grid and not options.trim
    values["pivot"] = tuple(options.pivot) if options.use_pivot else None
    values["cell"] = tuple(options.cell) if options.use_cell else None
    values["extrude"] = options.extrude if options.use_extrude else None
    values["skins"] = _skins_in(absolute(options.skins_folder)) if options.skins_folder else ()
    return SheetSettings(**values)


def _skins_in(folder: Path) -> tuple[Path, ...]:
    skins = tuple(path for path in files_in(folder) if path.suffix.lower() in (*READERS, *PICTURE_SUFFIXES))
    if not skins:
        raise CharacterGANError(
            f"{folder} holds no skins. Choose another folder under Sheet Options, or none"
        )
    return skins
