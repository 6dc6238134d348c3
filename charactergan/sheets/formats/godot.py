"""A SpriteFrames resource for Godot 4."""

import json
import re
from pathlib import Path

from charactergan.core.godot_text import quoted
from charactergan.errors import CharacterGANError
from charactergan.sheets.channels import NORMAL
from charactergan.sheets.layout import Cell, Sheet
from charactergan.sheets.timeline import Track

UID = re.compile(r'\[gd_resource [^\n]*( uid="uid://\w+")')
NAME = r'&"(?:[^"\\]|\\.)*"'
EXPORTED = "metadata/exported_clips"


def data_files(sheet: Sheet) -> dict[Path, str]:
    canvas, (x, y) = sheet.timeline.canvas, sheet.timeline.pivot
    numbers = {cell: number for number, cell in enumerate(dict.fromkeys(sheet.cells.values()))}
    path, names = (
        sheet.pages[0].path.with_suffix(".tres"),
        [f"&{quoted(t.name)}" for t in sheet.timeline.tracks],
    )
    earlier = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    _refuse_added_clips(path, earlier, names)
    uid = UID.match(earlier)  # Godot adds it, and its scenes then find the resource by it
    pages, page_kind = _pages(sheet)
    steps = len(pages) + len(numbers) + 1
    sections = [f'[gd_resource type="SpriteFrames" load_steps={steps} format=3{uid[1] if uid else ""}]']
    sections += pages
    for cell, number in numbers.items():
        rect, (left, top) = cell.rect, cell.offset
        sections.append(
            f'[sub_resource type="AtlasTexture" id="frame_{number}"]\n'
            f'atlas = {page_kind}("page_{cell.page}")\n'
            f"region = Rect2({rect.left}, {rect.top}, {rect.width}, {rect.height})\n"
            f"margin = Rect2({left}, {top}, {canvas.width - rect.width}, {canvas.height - rect.height})"
        )
    animations = ", ".join(_animation(sheet, track, numbers) for track in sheet.timeline.tracks)
    # As metadata, since Godot drops comments when it saves the file.
    sections.append(
        f"[resource]\nanimations = [{animations}]\nmetadata/pivot = Vector2({x}, {y})\n"
        f'metadata/exported_by = "{sheet.mark}"\n{EXPORTED} = [{", ".join(names)}]\n'
    )
    return {path: "\n\n".join(sections)}


def _pages(sheet: Sheet) -> tuple[list[str], str]:
    """Their sections, and how a frame refers to one. A relative path is taken from the resource's folder."""

    def picture(path: Path, name: str) -> str:
        return f'[ext_resource type="Texture2D" path={quoted(path.name)} id="{name}"]'

    pages = list(enumerate(page.path for page in sheet.pages))
    if not sheet.settings.normals:
        return [picture(path, f"page_{number}") for number, path in pages], "ExtResource"
    colours = [picture(path, f"colours_{number}") for number, path in pages]
    normals = [picture(NORMAL.page_beside(path), f"normals_{number}") for number, path in pages]
    pairs = [
        f'[sub_resource type="CanvasTexture" id="page_{number}"]\n'
        f'diffuse_texture = ExtResource("colours_{number}")\nnormal_texture = ExtResource("normals_{number}")'
        for number, _ in pages
    ]
    return colours + normals + pairs, "SubResource"


def _refuse_added_clips(path: Path, earlier: str, names: list[str]) -> None:
    if not earlier.startswith("[gd_resource") or "\n; CharacterGAN " in earlier:  # Godot has not saved it
        return
    known = {*names, *re.findall(NAME, earlier.partition(f"\n{EXPORTED} = ")[2])}
    if added := [name[1:] for name in re.findall(f'\n"name": ({NAME})', earlier) if name not in known]:
        raise CharacterGANError(
            f"{path} has animations that no export wrote, and that would be lost: {', '.join(added)}. "
            "Move it, or choose another name."
        )


def _animation(sheet: Sheet, track: Track, numbers: dict[Cell, int]) -> str:
    frames = ", ".join(
        f'{{\n"duration": {length}.0,\n"texture": SubResource("frame_{numbers[sheet.cells[sprite]]}")\n}}'
        for sprite, length in zip(track.sprites, track.lengths(), strict=True)
    )
    return (
        f'{{\n"frames": [{frames}],\n"loop": {json.dumps(track.clip.loop)},\n'
        f'"name": &{quoted(track.name)},\n"speed": {float(track.clip.fps)}\n}}'
    )
