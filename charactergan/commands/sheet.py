"""`charactergan sheet`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from charactergan.commands.hitbox_options import DEFINITION_FORM, STRETCH_FORM, with_defined_hitboxes
from charactergan.commands.progress import progress_bar, warn
from charactergan.errors import CharacterGANError
from charactergan.sheets.settings import ANIMATIONS, Filter, Format, HitboxShape, SheetSettings


def sheet(
    output: Annotated[Path, Option("--output", "-o", help="The sheet. Its data goes beside it.")],
    folders: Annotated[
        list[Path] | None, Argument(metavar="CLIP_DIR...", help="A folder of frames per clip.")
    ] = None,
    view: Annotated[
        list[str] | None,
        Option(metavar="NAME=DIR", help="A direction's clip, or a folder of its clips; may be repeated."),
    ] = None,
    mirror_view: Annotated[
        list[str] | None, Option(metavar="NAME=VIEW", help="Add a direction that mirrors another.")
    ] = None,
    fps: Annotated[float | None, Option(help="Frames a second. Default: each clip's own, or 24.")] = None,
    format: Annotated[Format | None, Option(case_sensitive=False, help="Default: aseprite.")] = None,
    trim: Annotated[bool, Option("--trim", help="Pack tightly, in place of a plain grid.")] = False,
    grid: Annotated[bool, Option("--grid", help="Keep the plain grid, on however many pages.")] = False,
    crop: Annotated[bool, Option("--crop", help="Shrink the canvas to what the poses cover.")] = False,
    loop: Annotated[list[str] | None, Option(metavar="CLIP", help="Make this clip loop.")] = None,
    step: Annotated[list[str] | None, Option(metavar="[CLIP=]N", help="2 plays on twos.")] = None,
    merge_holds: Annotated[bool, Option("--merge-holds", help="Join identical frames in a row.")] = False,
    in_place: Annotated[bool, Option("--in-place", help="Remove the root motion.")] = False,
    mirror: Annotated[bool, Option("--mirror", help="Add a mirrored copy of each clip.")] = False,
    scale: Annotated[float, Option(help="0.5 halves the frames.")] = SheetSettings.scale,
    filter: Annotated[
        Filter, Option(help="For --scale. `auto` keeps pixel art sharp.")
    ] = SheetSettings.filter,
    cell: Annotated[
        tuple[int, int] | None, Option(metavar="WIDTH HEIGHT", help="Every frame's size, in pixels.")
    ] = None,
    keep_cell: Annotated[
        bool, Option(help="Keep the last export's cell and pivot while the frames fit.")
    ] = SheetSettings.keep_cell,
    pivot: Annotated[
        tuple[float, float] | None,
        Option(metavar="X Y", help="0 to 1 from the top left. Default: the feet."),
    ] = None,
    padding: Annotated[int, Option(help="Empty pixels between frames.")] = SheetSettings.padding,
    extrude: Annotated[int | None, Option(help="Edge pixels repeated. Default: 1 with --trim.")] = None,
    bleed: Annotated[bool, Option(help="Put colour under transparent pixels.")] = SheetSettings.bleed,
    max_size: Annotated[
        int, Option(show_default=False, help="Of a page's side. Default: 2048, or one Aseprite page.")
    ] = SheetSettings.max_size,
    power_of_two: Annotated[bool, Option("--power-of-two", help="Pages of 256, 512, 1024...")] = False,
    preview: Annotated[bool, Option("--preview", help="Also write a web page that plays it.")] = False,
    normals: Annotated[bool, Option("--normals", help="Also write a normal map, for lighting.")] = False,
    hitboxes: Annotated[
        HitboxShape | None, Option(help="Write hitboxes of this shape: one for each part, or each --hitbox.")
    ] = None,
    hitbox: Annotated[
        list[str] | None, Option(metavar=DEFINITION_FORM, help="Such as hit/Slash=Weapon; may be repeated.")
    ] = None,
    hitbox_on: Annotated[
        list[str] | None, Option(metavar=STRETCH_FORM, help="It is on only there. Frames count from 0.")
    ] = None,
    hitbox_off: Annotated[list[str] | None, Option(metavar=STRETCH_FORM, help="It is off there.")] = None,
    skin: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Also write it in this skin; may be repeated.")
    ] = None,
) -> None:
    """Pack folders of frames into a sprite sheet for a game engine."""
    from charactergan.core.names import folded
    from charactergan.sheets.clip_folder import clip_folders, model_that_drew, read_clip
    from charactergan.sheets.export import export_sheet

    settings = SheetSettings(
        format=format or ANIMATIONS.get(output.suffix.lower(), SheetSettings.format),
        trim=trim,
        grid=grid,
        crop=crop,
        scale=scale,
        mirror=mirror,
        in_place=in_place,
        merge_holds=merge_holds,
        pivot=pivot,
        padding=padding,
        extrude=extrude,
        bleed=bleed,
        max_size=max_size,
        power_of_two=power_of_two,
        preview=preview,
        filter=filter,
        cell=cell,
        keep_cell=keep_cell,
        normals=normals,
        hitboxes=hitboxes or ("box" if hitbox else "none"),
        skins=tuple(skin or ()),
    )
    steps = {folded(name): number for name, number in map(_step, step or ())}
    loops = {folded(name) for name in loop or ()}
    places = [("", folder) for folder in folders or ()]
    for direction, text in (_pair("--view", "NAME=DIR", each) for each in view or ()):
        places += [(direction, folder) for folder in clip_folders(Path(text).expanduser())]
    if not places:
        raise CharacterGANError("Name at least one folder of frames, or a --view.")
    clips = []
    for direction, folder in places:
        clip, strays = read_clip(folder)
        for stray in strays:
            warn(
                f"{stray} is left out, since the frames in clip.json do not list it. Add it there to play it."
            )
        if settings.needs_parts or settings.skins:
            clip = replace(clip, model=model_that_drew(folder))
        name = folded(clip.name)
        rate = clip.fps if fps is None else fps
        clip = replace(clip, fps=rate, loop=clip.loop or name in loops, view=direction)
        clips.append(replace(clip, step=steps.get(name, steps.get("", 1))))
    for direction, other in (_pair("--mirror-view", "NAME=VIEW", each) for each in mirror_view or ()):
        if not (originals := [clip for clip in clips if folded(clip.view) == folded(other)]):
            raise CharacterGANError(f'No --view is called "{other}".')
        clips += [replace(clip, view=direction, mirrored=not clip.mirrored) for clip in originals]
    for unknown in {*steps, *loops} - {"", *(folded(clip.name) for clip in clips)}:
        raise CharacterGANError(f'No clip is called "{unknown}". A clip has the name of its folder.')
    clips = with_defined_hitboxes(clips, hitbox or (), hitbox_on or (), hitbox_off or ())

    with progress_bar("Exporting") as report:
        export = export_sheet(clips, output, settings, report)
    warn(*export.warnings)
    echo(export.summary)


def _pair(option: str, form: str, text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if not (name.strip() and value):
        raise CharacterGANError(f'{option} takes {form}, not "{text}".')
    return name.strip(), value


def _step(text: str) -> tuple[str, int]:
    name, _, number = text.rpartition("=")
    if not number.strip().isdecimal():
        raise CharacterGANError(f'--step takes a number or CLIP=NUMBER, not "{text}".')
    return name, int(number)
